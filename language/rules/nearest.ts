import { distance } from 'fastest-levenshtein';

/** The name that a mistyped one most likely means. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const lower = name.toLowerCase();
  let best: string | undefined;
  let least = Math.min(3, Math.floor(name.length / 3)) + 1;
  for (const candidate of candidates) {
    if (candidate === name || Math.abs(candidate.length - name.length) >= least) continue;
    const apart = editsBetween(lower, candidate.toLowerCase());
    if (apart < least) [best, least] = [candidate, apart];
  }
  return best;
}

/** Two letters that have changed places count as one slip. */
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join('') === [...b].sort().join('') ? 1 : edits;
}

/** The end of a message: the likely name if there is one, else other advice. */
export function suggestion(likely: string | undefined, otherwise: string): string {
  return likely === undefined ? otherwise : `Did you mean \`${likely}\`?`;
}

export function listed(words: readonly string[], conjunction = 'or'): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`;
}

export function ticked(words: readonly string[], conjunction = 'or'): string {
  return listed(
    words.map((word) => `\`${word}\``),
    conjunction,
  );
}
