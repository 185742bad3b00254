import type { Problem } from '../diagnostic.ts';
import { syntaxProblem } from './yaml-problems.ts';
import type { YamlEntry } from './yaml-tree.ts';

const isMerge = (entry: YamlEntry): boolean => entry.name === '<<' && entry.key.style === 'plain';

/** A map's entries with `<<` expanded and each name once. Its own keys win, then the first that is merged. */
export function mergedEntries(written: readonly YamlEntry[], problems: Problem[]): readonly YamlEntry[] {
  if (isPlainlySound(written)) return written;
  const own = new Map<string, YamlEntry>();
  for (const entry of written) {
    if (own.has(entry.name)) problems.push(duplicateKey(entry));
    else own.set(entry.name, entry);
  }
  if (own.size === written.length && !own.has('<<')) return written;

  const names = new Set(own.keys());
  const isNew = ({ name }: YamlEntry) => !names.has(name) && names.add(name);
  return [...own.values()].flatMap((entry) => (isMerge(entry) ? mergedBy(entry, problems).filter(isNew) : entry));
}

/** Most maps are so small that comparing each pair of names is quicker than indexing them. */
function isPlainlySound(written: readonly YamlEntry[]): boolean {
  if (written.length > 12) return false;
  for (let index = 0; index < written.length; index++) {
    const { name } = written[index]!;
    if (name === '<<') return false;
    for (let other = 0; other < index; other++) if (written[other]!.name === name) return false;
  }
  return true;
}

function mergedBy({ value, slot }: YamlEntry, problems: Problem[]): YamlEntry[] {
  const sources = value.kind === 'list' ? value.items : [value];
  if (sources.some((source) => source.kind !== 'map') && !problems.some(({ start }) => start === slot.start)) {
    problems.push(syntaxProblem(slot, '`<<` merges a map or a list of maps, as in `<<: *defaults`.'));
  }
  return sources.flatMap((source) => (source.kind === 'map' ? source.entries : []));
}

function duplicateKey({ name, key, slot }: YamlEntry): Problem {
  const message = `\`${name}\` is given twice here. Rename or remove one.`;
  return { code: 'duplicate-name', message, start: key.start, end: key.end, unread: slot };
}
