import type { ExpressionSite } from '../../flow/read.ts';
import type { Span } from '../../source/span.ts';
import { replaceInScalar } from '../fixes.ts';
import type { Rule } from '../rule.ts';

const quotesAndComments = /'(?:[^']|'')*'|"[^"]*"|`[^`]*`|--.*|\/\*[^]*?\*\//g;

export const quotedSqlValue: Rule = {
  flow({ expressions, file, report, spanIn }) {
    for (const site of expressions) {
      if (site.owner.$field !== 'sql' || site.field !== 'query') continue;
      const source = String(site.node.value);
      if (!/['"`]/.test(source)) continue;
      const holes = holesOf(site, source);
      const masked = holes.reduce(
        (text, { start, end }) => text.slice(0, start) + '?'.repeat(end - start) + text.slice(end),
        source,
      );
      for (const { index: start, 0: token } of masked.matchAll(quotesAndComments)) {
        const quote = { start, end: start + token.length };
        const inside = holes.filter((hole) => hole.start > start && hole.end < quote.end);
        if (inside.length === 0 || /^[-/]/.test(token)) continue;
        const value = joined(source, quote, inside);
        const message = `Each \`\${…}\` in SQL is a bound parameter, so it cannot stand in quotes. Write \`\${${value}}\`.`;
        report('quoted-sql-value', spanIn(site, quote), message, () => [
          replaceInScalar('Bind the value without quotes', file, site.node, quote, `\${${value}}`),
          token[0] === "'"
            ? undefined
            : replaceInScalar('Use the value as a name', file, site.node, quote, `\${identifier(${value})}`),
        ]);
      }
    }
  },
};

/** Each `${…}`, with its braces. */
function holesOf({ expressions }: ExpressionSite, source: string): Span[] {
  return expressions.map(({ start, end }) => ({
    start: source.lastIndexOf('${', start - 2),
    end: source.indexOf('}', end) + 1,
  }));
}

/** One expression for the text between the quotes. */
function joined(source: string, quote: Span, holes: readonly Span[]): string {
  const text = (start: number, end: number) =>
    start < end ? [JSON.stringify(source.slice(start, end).replaceAll("''", "'"))] : [];
  const parts = holes.flatMap((hole, index) => [
    ...text(holes[index - 1]?.end ?? quote.start + 1, hole.start),
    source.slice(hole.start + 2, hole.end - 1).trim(),
  ]);
  parts.push(...text(holes.at(-1)!.end, quote.end - 1));
  return parts.length === 1 ? parts[0]! : `concat(${parts.join(', ')})`;
}
