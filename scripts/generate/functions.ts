import { signatureOf } from '../../language/expression/functions/calls.ts';
import type { FunctionDeclaration, Parameter } from '../../language/expression/functions/declaration.ts';
import { functionGroups } from '../../language/expression/functions/registry.ts';
import type { GeneratedFiles } from '../generated.ts';

export function generate(): GeneratedFiles {
  const groups = Object.entries(functionGroups);
  const link = ({ name }: FunctionDeclaration) => `[${name}](#${name.toLowerCase()})`;
  const blocks = [
    '<!-- Generated from language/expression/functions by `npm run generate`. -->\n# Functions',
    '[Expressions](../expressions.md#functions) says what each type of parameter takes. In the examples, the time is 2027-01-15T09:30:00Z.',
    [
      '| Topic | Functions |',
      '|---|---|',
      ...groups.map(([topic, group]) => `| ${topic} | ${group.map(link).join(', ')} |`),
    ].join('\n'),
    ...groups.flatMap(([topic, group]) => [`## ${topic}`, ...group.flatMap(entry)]),
  ];
  return { 'docs/reference/functions.md': `${blocks.join('\n\n')}\n` };
}

function entry(declaration: FunctionDeclaration): string[] {
  const { name, params, description, examples } = declaration;
  return [
    `### ${name}`,
    `\`${signatureOf(declaration)}\``,
    [description, ...params.flatMap(notesOn)].join(' '),
    ['```js', ...examples.map(([expression, result]) => `${expression} // ${result}`), '```'].join('\n'),
  ];
}

function notesOn({ name, oneOf, keepsNull }: Parameter): string[] {
  if (oneOf) return [`\`${name}\` is one of ${oneOf.map((choice) => `\`${choice}\``).join(', ')}.`];
  return keepsNull ? [`A null \`${name}\` gives null.`] : [];
}
