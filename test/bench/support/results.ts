/** One row of the benchmark's table. A case's `run` returns a list of them. */
export interface Result {
  readonly measure: string;
  readonly unit: string;
  readonly millrace: number;
  readonly peer?: { readonly name: string; readonly value: number };
  /** For Millrace's figure divided by the peer's; with no peer, for the figure itself. */
  readonly target?: { readonly atLeast: number } | { readonly atMost: number };
}

const heading = ['Case', 'Measure', 'Millrace', 'Beside', 'Its figure', 'Ratio', 'Target', 'Result'];

/** A Markdown table that also reads well in a terminal. */
export function resultsTable(byCase: ReadonlyMap<string, readonly Result[]>): string {
  const rows = [...byCase].flatMap(([name, results]) => results.map((result) => [name, ...cells(result)]));
  const widths = heading.map((_, column) => Math.max(...[heading, ...rows].map((row) => row[column]!.length)));
  const line = (row: string[]) => `| ${row.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`;
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

function cells({ measure, unit, millrace, peer, target }: Result): string[] {
  const judged = peer ? millrace / peer.value : millrace;
  const withUnit = (value: number) => `${figure(value)} ${unit}`;
  const asJudged = peer ? (ratio: number) => `${figure(ratio)}×` : withUnit;
  const beside = peer ? [peer.name, withUnit(peer.value), asJudged(judged)] : ['', '', ''];
  return [measure, withUnit(millrace), ...beside, ...verdict(judged, target, asJudged)];
}

function verdict(judged: number, target: Result['target'], show: (value: number) => string): string[] {
  if (!target) return ['', ''];
  const [goal, isMet] =
    'atLeast' in target
      ? [`≥ ${show(target.atLeast)}`, judged >= target.atLeast]
      : [`≤ ${show(target.atMost)}`, judged <= target.atMost];
  return [goal, isMet ? 'met' : 'short'];
}

function figure(value: number): string {
  return value.toLocaleString('en', { maximumSignificantDigits: 3 });
}
