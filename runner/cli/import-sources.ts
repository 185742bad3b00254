import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join, relative, resolve, sep } from 'node:path';
import { FormatError } from '../../language/formats/error.ts';
import { ImportError, type SourceText } from '../../language/import/result.ts';
import { listed } from '../../language/rules/nearest.ts';
import { charsetNamed, declaredEncoding } from '../codecs/charset.ts';
import { filesIn, foldersUnder } from '../host/folders.ts';
import { UsageError } from '../host/usage-error.ts';
import type { Format } from './import-formats.ts';

/** Reads the files to import. A copy of a file counts once. */
export async function sourcesAt(paths: readonly string[], wanted: readonly Format[]): Promise<SourceText[]> {
  const extensions = [...new Set(wanted.flatMap((format) => format.extensions))];
  const sources = await Promise.all(paths.flatMap((path) => filesAt(resolve(path), extensions)).map(read));
  return [...new Map(sources.map((source) => [`${source.name}/${source.text}`, source])).values()];
}

function filesAt(path: string, extensions: readonly string[]): string[] {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new UsageError(`There is no file or folder at ${path}.`);
  if (!found.isDirectory()) return [path];
  const isWanted = (file: string) => extensions.includes(extname(file).slice(1).toLowerCase());
  const folders = foldersUnder(path).filter((folder) => !isTestOrBuild(path, folder));
  const files = folders.flatMap(filesIn).filter(isWanted);
  if (files.length === 0)
    throw new UsageError(`${path} holds no ${listed(extensions.map((each) => `.${each}`))} file.`);
  return files;
}

/** Maven's `src/test` and `target`, whose mock flows and test settings would pass for the application's own. */
function isTestOrBuild(root: string, folder: string): boolean {
  const names = relative(root, folder).split(sep);
  return names.some((name, index) =>
    name === 'target'
      ? existsSync(join(root, ...names.slice(0, index), 'pom.xml'))
      : name === 'test' && (names[index - 1] ?? basename(root)) === 'src',
  );
}

async function read(path: string): Promise<SourceText> {
  const bytes = readFileSync(path);
  const declared = declaredEncoding(bytes);
  try {
    return { name: basename(path), text: (await charsetNamed(declared)).decode(bytes) };
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new ImportError(`${path} cannot be read as ${declared ?? 'UTF-8'}. Save it as UTF-8.`);
  }
}
