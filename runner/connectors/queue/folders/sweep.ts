import { mapFew, type Entry, type FileSystem } from './file-system.ts';
import { ownFolder, temporaryPrefix } from './names.ts';
import { keyOfNote, noteKey, notesFolder } from './notes.ts';

/** Far longer than a write takes, or than two clocks differ. */
const abandonedAfter = 2 * 86_400_000;

/** Removes the temporary files that crashes left, and the notes of files that other programs took. */
export async function sweep(files: FileSystem, folder: string): Promise<void> {
  const statOf = (parent: string, { name }: Entry) => files.stat(`${parent}/${name}`);
  const abandoned = async (parent: string, entries: readonly Entry[]) => {
    const stats = await mapFew(entries, (entry) => statOf(parent, entry));
    return entries.filter((_, index) => (stats[index]?.modified ?? Infinity) < Date.now() - abandonedAfter);
  };
  const remove = (parent: string, entries: readonly Entry[]) =>
    mapFew(entries, ({ name }) => files.remove(`${parent}/${name}`));

  const entries = await files.list(folder);
  const temporary = entries.filter(({ name }) => name.startsWith(temporaryPrefix));
  await remove(folder, await abandoned(folder, temporary));
  if (!entries.some(({ name }) => name === ownFolder)) return;

  const notes = notesFolder(folder);
  const old = await abandoned(notes, await files.list(notes));
  if (old.length === 0) return;
  const keys = new Set(
    await mapFew(entries, async (each) => noteKey(each.name, (await statOf(folder, each))?.size ?? 0)),
  );
  await remove(
    notes,
    old.filter(({ name }) => !keys.has(keyOfNote(name))),
  );
}
