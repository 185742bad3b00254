import { ValueError } from '../values/error.ts';

/** Text is not in the format that it should be in, or a value cannot be written in a format. */
export class FormatError extends ValueError {
  override name = 'FormatError';
  /** Where reading stopped, counted from 1. The message says it too. */
  readonly line: number | undefined;
  readonly column: number | undefined;

  constructor(cause: string, line?: number, column?: number) {
    const place = line === undefined ? '' : ` (line ${line}${column === undefined ? '' : `, column ${column}`})`;
    super(`${cause}${place}.`);
    this.line = line;
    this.column = column;
  }
}
