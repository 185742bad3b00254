import { createContext, Script, type Context } from 'node:vm';
import { limits } from '../limits.ts';
import { remembered } from '../remembered.ts';
import { ValueError } from './error.ts';

/** A user's regular expression. No text can make it run past the time limit: it throws a `ValueError` instead. */
export interface Pattern {
  test(text: string): boolean;
  exec(text: string): RegExpExecArray | null;
  /** `$1` in the replacement is the first group. */
  replaceAll(text: string, replacement: string): string;
}

const mostCompiled = 500;

/** Backtracking steps that take a small part of the time limit. */
const safeSteps = 50_000_000;

/** Throws a `ValueError` that names the fault if the source is not a regular expression. */
export const compilePattern = remembered(mostCompiled, (source): Pattern => {
  const once = regExpOf(source);
  const everywhere = new RegExp(once, `${once.flags}g`);
  const safeLength = longestSafeText(source);
  const run = <T>(text: string, job: () => T): T => (text.length <= safeLength ? job() : withinTime(job));
  return {
    test: (text) => run(text, () => once.test(text)),
    exec: (text) => run(text, () => once.exec(text)),
    replaceAll: (text, replacement) => run(text, () => text.replace(everywhere, replacement)),
  };
});

function regExpOf(source: string): RegExp {
  const ignoreCase = source.startsWith('(?i)') ? 'i' : '';
  // Unicode mode refuses needless escapes such as `\-`, so it is on only when the pattern calls for it.
  const unicode = /\\[pPu]\{|[\u{10000}-\u{10FFFF}]/u.test(source) ? 'u' : '';
  try {
    return new RegExp(ignoreCase ? source.slice(4) : source, ignoreCase + unicode);
  } catch (error) {
    throw new ValueError(`The pattern is not valid: ${String(error).split(': ').at(-1)?.toLowerCase()}.`);
  }
}

/**
 * The longest text on which the pattern is quick whatever the text holds. A repeated group can take exponential time.
 * Otherwise each repeat multiplies the ways to match by the text's length at most, and each choice by two; so do the
 * starting place and the length of one attempt. Counting escaped characters too only errs on the safe side.
 */
function longestSafeText(source: string): number {
  if (/\)[*+{]/.test(source)) return -1;
  const repeats = source.match(/[*+]|\{\d+,/g)?.length ?? 0;
  const choices = source.match(/[?|]/g)?.length ?? 0;
  return (safeSteps / 2 ** choices) ** (1 / (repeats + 2)) - 1;
}

let watchdog: { readonly script: Script; readonly context: Context } | undefined;

/** Only `vm` can interrupt a running match. The script is this fixed one; no user's text is evaluated. */
function withinTime<T>(job: () => T): T {
  const { script, context } = (watchdog ??= { script: new Script('job()'), context: createContext() });
  context.job = job;
  try {
    return script.runInContext(context, { timeout: limits.patternTime.value }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new ValueError(
      `The pattern took more than ${limits.patternTime.value} ms. Avoid a repeat inside a repeat, as in \`(a+)+\`.`,
    );
  } finally {
    context.job = undefined;
  }
}
