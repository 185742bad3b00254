import type { Context } from './rule.ts';

/** Files are read as UTF-8, so an accent in another encoding arrives as the replacement character. */
export function otherEncodings({ estate, report }: Context): void {
  for (const file of estate.diagrams) {
    const start = file.text.indexOf('\uFFFD');
    if (start < 0) continue;
    const message = 'This character is not UTF-8, and cannot be read. Convert the file to UTF-8.';
    report('invalid-value', { file, start, end: start + 1 }, message);
  }
}
