import type { Position } from '../source/lines.ts';
import type { Path, Place } from './graph.ts';

export interface Spot extends Position {
  readonly file: string;
}

const compare = (a: Position, b: Position) => a.line - b.line || a.column - b.column;

/** The innermost of the things that are written at a spot. */
export function innermostAt<T extends { readonly place?: Place }>(all: readonly T[], spot: Spot): T | undefined {
  let found: T | undefined;
  for (const each of all) {
    const { place } = each;
    if (place?.file !== spot.file || place.isUnwritten) continue;
    if (compare(place.start, spot) > 0 || compare(spot, place.end) > 0) continue;
    const best = found?.place;
    if (!best || (compare(place.start, best.start) || compare(best.end, place.end)) > 0) found = each;
  }
  return found;
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((part, index) => path[index] === part);
}

export function samePath(a: Path, b: Path): boolean {
  return a.length === b.length && startsWith(a, b);
}
