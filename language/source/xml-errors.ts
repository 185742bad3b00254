import type { Problem } from '../diagnostic.ts';
import { Lines } from './lines.ts';
import type { Span } from './span.ts';
import { nameSpan, type XmlElement } from './xml-tree.ts';

/** Where the parser stood when it gave up. */
interface Standstill {
  readonly text: string;
  readonly offset: number;
  /** The end of the latest whole tag. */
  readonly done: number;
  readonly open: XmlElement | undefined;
  readonly closed: XmlElement | undefined;
}

export function xmlProblem({ start, end }: Span, message: string, fix?: { title: string; text: string }): Problem {
  const fixes = fix && (() => [{ title: fix.title, edits: [{ start, end, text: fix.text }] }]);
  return { code: 'xml-syntax', start, end, message, ...(fixes && { fixes }) };
}

/** The parser notices many faults far from their place, and words them for its own developers. */
export function explainXmlError(message: string, at: Standstill): Problem {
  const { text, offset, open, closed } = at;
  const hidden = faultSinceLastTag(at);
  if (hidden) return hidden;
  if (message.startsWith('unexpected close tag') && closed) {
    const line = new Lines(text).positionAt(closed.start).line + 1;
    const expected = `</${closed.name}>`;
    const fix = closed.children.length === 0 ? { title: `Change to ${expected}`, text: expected } : undefined;
    const span = { start: closed.contentEnd, end: closed.end };
    return xmlProblem(span, `Expected \`${expected}\`, to close the element that starts on line ${line}.`, fix);
  }
  if (message.startsWith('unclosed tag') && open) {
    return xmlProblem(nameSpan(open), `The file ends before this element does. Add \`</${open.name}>\`.`);
  }
  const start = message.startsWith('text data outside') ? strayText(at) : Math.max(0, offset - 1);
  return xmlProblem({ start, end: Math.min(start + 1, text.length) }, `The XML is not well formed: ${message}`);
}

const closedMarkup = /<!--[^]*?-->|<!\[CDATA\[[^]*?\]\]>|<\?[^]*?\?>|<!DOCTYPE(?:[^>[]|\[[^\]]*\])*>/.source;
const suspect = new RegExp(
  `${closedMarkup}|(<!--|<!\\[CDATA\\[)|(&(?!(?:amp|lt|gt|quot|apos|#\\d+|#x[\\da-fA-F]+);)(?:\\w+;)?)`,
  'g',
);

function faultSinceLastTag({ text, done, offset }: Standstill): Problem | undefined {
  suspect.lastIndex = done;
  for (let match; (match = suspect.exec(text)) && match.index < offset;) {
    const [whole, opening, reference] = match;
    const span = { start: match.index, end: match.index + whole.length };
    if (opening) return xmlProblem(span, `This is never closed. Add \`${opening === '<!--' ? '-->' : ']]>'}\`.`);
    if (reference === '&')
      return xmlProblem(span, 'In XML, `&` is written `&amp;`.', { title: 'Change to &amp;', text: '&amp;' });
    if (reference)
      return xmlProblem(
        span,
        `\`${reference}\` is not one of XML's five entities, and no other is expanded. Write the text itself.`,
      );
  }
  return undefined;
}

function strayText({ text, done }: Standstill): number {
  const trivia = new RegExp(`(?:\\s+|${closedMarkup})*`, 'y');
  trivia.lastIndex = done;
  trivia.test(text);
  return trivia.lastIndex;
}
