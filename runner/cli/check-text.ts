import { styleText } from 'node:util';
import type { Diagnostic } from '../../language/diagnostic.ts';
import { lineEnd, lineStart } from '../../language/source/lines.ts';
import type { SourceFile } from '../../language/source/span.ts';
import { counted } from '../../language/wording.ts';
import { placeOf, positionOf } from '../engine/place.ts';
import { oneLine } from './log-output.ts';

export interface Checked {
  readonly file: SourceFile;
  readonly diagnostics: readonly Diagnostic[];
}

const colours = { error: 'red', warning: 'yellow', info: 'cyan', hint: 'gray' } as const;
/** How much of a long line is shown on each side of the start of a fault. */
const reach = 80;
const graphemes = new Intl.Segmenter();
const wide = /\p{Emoji_Presentation}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** Errors and warnings with their line of source, notes without. Hints are for the editor. */
export function textReport(files: readonly Checked[]): string {
  const blocks = files.flatMap(({ file, diagnostics }) => {
    const text = withoutSecrets(file.text, diagnostics);
    return diagnostics.flatMap((diagnostic) => {
      const { severity, code, message } = diagnostic;
      if (severity === 'hint') return [];
      const heading = `${styleText('bold', oneLine(placeOf(file, diagnostic)))}: ${styleText(colours[severity], severity)} ${styleText('gray', `${code}:`)} ${oneLine(message)}`;
      return severity === 'info'
        ? heading
        : `${heading}\n${frame(text, positionOf(file, diagnostic).line, diagnostic)}`;
    });
  });
  return [...blocks, summary(files)].join('\n\n');
}

/** The report may end up in a build log. */
function withoutSecrets(text: string, diagnostics: readonly Diagnostic[]): string {
  return diagnostics
    .filter(({ code }) => code === 'plain-secret')
    .reduce(
      (masked, { start, end }) =>
        masked.slice(0, start) + text.slice(start, end).replace(/./g, '*') + masked.slice(end),
      text,
    );
}

function frame(text: string, line: number, { start, end, severity }: Diagnostic): string {
  const [first, last] = [lineStart(text, start), lineEnd(text, start)];
  const [from, to] = [Math.max(first, start - reach), Math.min(last, start + reach)];
  const shown = (a: number, b: number) => oneLine(text.slice(a, b).replaceAll('\t', ' '));
  const before = (from > first ? '…' : '') + shown(from, start);
  const marks = '^'.repeat(Math.max(1, widthOf(shown(start, Math.min(end, to)))));
  const gutter = (label: string) => styleText('gray', `${label.padStart(6)} |`);
  return [
    `${gutter(String(line))} ${before}${shown(start, to)}${to < last ? '…' : ''}`,
    `${gutter('')} ${' '.repeat(widthOf(before))}${styleText(colours[severity], marks)}`,
  ].join('\n');
}

function widthOf(text: string): number {
  return graphemes
    .segment(text)
    [Symbol.iterator]()
    .reduce((width, { segment }) => width + (wide.test(segment) ? 2 : 1), 0);
}

function summary(files: readonly Checked[]): string {
  const all = files.flatMap(({ diagnostics }) => diagnostics);
  const counts = ['error', 'warning'].map((wanted) =>
    counted(all.filter(({ severity }) => severity === wanted).length, wanted),
  );
  return `${counts.join(', ')} in ${counted(files.length, 'file')}.`;
}
