import type { Diagnostic, Problem } from '../diagnostic.ts';
import { limits } from '../limits.ts';
import type { ParsedFile } from '../project/parsed-file.ts';
import { severityOf } from './catalogue.ts';
import { silenceFix, silencer } from './silence.ts';

/** Ends the check of a file that has as many errors as are reported. */
export class TooManyErrors extends Error {}

const keyOf = ({ start, code, message }: Problem) => `${start} ${code} ${message}`;

/** The diagnostics of one file, each once, less those that a comment silences. */
export class Findings {
  readonly #file: ParsedFile;
  readonly #isSilenced: (problem: Problem) => boolean;
  readonly #found = new Map<string, Diagnostic>();
  #errors = 0;

  constructor(file: ParsedFile) {
    this.#file = file;
    this.#isSilenced = silencer(file.text);
  }

  has(problem: Problem): boolean {
    return this.#found.has(keyOf(problem));
  }

  add(problem: Problem, flow: string | undefined): void {
    const { code, start, end, message } = problem;
    const severity = severityOf(code);
    const isError = severity === 'error';
    if (!isError && this.#isSilenced(problem)) return;
    const key = keyOf(problem);
    const earlier = this.#found.get(key);
    const diagnostic = { code, start, end, message, severity, file: this.#file.path };
    if (isError && !earlier && ++this.#errors === limits.errorsInFile.value) {
      this.#found.set(key, {
        ...diagnostic,
        message: `${message} With so many errors, the rest of the file is not checked.`,
      });
      throw new TooManyErrors();
    }
    const fixes = isError ? problem.fixes : () => [...(problem.fixes?.() ?? []), silenceFix(this.#file, problem)];
    // A fault under an anchor is met at each alias. If several flows share it, it belongs to none.
    const isOwn = flow !== undefined && (!earlier || earlier.flow === flow);
    this.#found.set(key, { ...diagnostic, ...(fixes && { fixes }), ...(isOwn && { flow }) });
  }

  inOrder(): Diagnostic[] {
    return [...this.#found.values()].sort((a, b) => a.start - b.start);
  }
}
