import { limits, type Limit } from '../../language/limits.ts';
import type { GeneratedFiles } from '../generated.ts';

const scales = {
  bytes: { GB: 2 ** 30, MB: 2 ** 20, KB: 2 ** 10, bytes: 1 },
  ms: { h: 3_600_000, min: 60_000, s: 1000, ms: 1 },
};

export function generate(): GeneratedFiles {
  const rows = Object.values<Limit>(limits).map((limit) => `| ${limit.of} | ${amount(limit)} | ${limit.beyond} |`);
  const lines = [
    '<!-- Generated from language/limits.ts by `npm run generate`. -->',
    '# Limits',
    '',
    'Every limit on size, nesting and rate, and what happens past it. The size of a body is a setting of each',
    '[connector](reference/connectors.md), `maxBodySize`. A broker has its [own limits](brokers.md) too.',
    '',
    '| What | Limit | Past it |',
    '|---|--:|---|',
    ...rows,
  ];
  return { 'docs/limits.md': `${lines.join('\n')}\n` };
}

function amount({ value, unit }: Limit): string {
  const [name, size] = Object.entries(unit ? scales[unit] : {}).find(([, size]) => value % size === 0) ?? ['', 1];
  return `${(value / size).toLocaleString('en')} ${name}`.trim();
}
