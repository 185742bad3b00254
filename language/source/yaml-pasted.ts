import type { Problem } from '../diagnostic.ts';
import type { TextEdit } from './span.ts';
import { syntaxProblem } from './yaml-problems.ts';

interface Blemish {
  readonly pattern: RegExp;
  readonly message: string;
  readonly title: string;
  readonly corrected: (found: string) => string;
  readonly applies?: (text: string) => boolean;
}

const blemishes: readonly Blemish[] = [
  {
    pattern: /^```\w*[ \t]*$/gm,
    message: 'This is a code fence from Markdown, which is no part of the YAML. Remove it.',
    title: 'Remove the code fences',
    corrected: () => '',
  },
  {
    pattern: /^(?: *\u00a0)+|\u00a0(?<=(?:\w:|^[ \u00a0]*-).)/gm,
    message: 'This is a no-break space, as web pages have, and YAML needs a plain one. Replace it.',
    title: 'Replace the no-break spaces',
    corrected: (found) => ' '.repeat(found.length),
  },
  {
    pattern: /^\t+/gm,
    message: 'YAML is indented with spaces, and this file has tabs. Replace them.',
    title: 'Indent with spaces',
    corrected: (found) => '  '.repeat(found.length),
    // Among lines that are indented with spaces, the width of a tab is anyone's guess.
    applies: (text) => !/^ +\S/m.test(text),
  },
];

/** What pasting or an editor's settings leave all over a file. Each kind is reported once, and masked everywhere. */
export function findBlemishes(text: string): { problem: Problem; masks: TextEdit[] }[] {
  return blemishes.flatMap(({ pattern, message, title, corrected, applies }) => {
    const found = applies?.(text) === false ? [] : [...text.matchAll(pattern)];
    const editsTo = (change: Blemish['corrected']) =>
      found.map(({ index, 0: part }) => ({ start: index, end: index + part.length, text: change(part) }));
    const masks = editsTo((part) => ' '.repeat(part.length));
    return masks[0] ? { problem: syntaxProblem(masks[0], message, { title, edits: editsTo(corrected) }), masks } : [];
  });
}
