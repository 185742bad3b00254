import { diffLines } from 'diff';
import { catalogue, diagramCatalogue } from '../../language/rules/catalogue.ts';
import type { GeneratedFiles } from '../generated.ts';

const sections = { error: 'Errors', warning: 'Warnings', info: 'Notes', hint: 'Hints' };

export function generate(): GeneratedFiles {
  const groups = Object.entries(sections).map(([wanted, title]) => ({
    title,
    entries: Object.entries(catalogue).filter(([, { severity }]) => severity === wanted),
  }));
  const blocks = [
    '<!-- Generated from language/rules/catalogue.ts by `npm run generate`. -->\n# Diagnostics',
    'Every code that a YAML file can get. In each example, the lines with `-` have the fault and those with `+` correct it. [Checking](../checking.md) says what each severity blocks, and how to silence a warning.',
    [
      '| Severity | Codes |',
      '|---|---|',
      ...groups.map(
        ({ title, entries }) => `| ${title} | ${entries.map(([code]) => `[\`${code}\`](#${code})`).join(' ')} |`,
      ),
    ].join('\n'),
    ...groups.flatMap(({ title, entries }) => [
      `## ${title}`,
      ...entries.flatMap(([code, { explanation, bad, good }]) => [`### ${code}`, explanation, difference(bad, good)]),
    ]),
    '## Enactor diagrams',
    'A [diagram](../enactor.md) can also get `missing-field`, `duplicate-name`, `unknown-target`, `expression-syntax` and, as a warning, `invalid-value`.',
    [
      '| Code | Severity | Means |',
      '|---|---|---|',
      ...Object.entries(diagramCatalogue).map(
        ([code, { severity, explanation }]) => `| \`${code}\` | ${severity} | ${explanation} |`,
      ),
    ].join('\n'),
  ];
  return { 'docs/reference/diagnostics.md': `${blocks.join('\n\n')}\n` };
}

function difference(bad: string, good: string): string {
  const lines = diffLines(bad, good).flatMap(({ added, removed, value }) =>
    value
      .trimEnd()
      .split('\n')
      .map((line) => (added ? '+' : removed ? '-' : ' ') + line),
  );
  return ['```diff', ...lines, '```'].join('\n');
}
