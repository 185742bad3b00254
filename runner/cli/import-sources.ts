import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join, relative, resolve, sep } from 'node:path';
import type { SourceText } from '../../language/import/result.ts';
import { listed } from '../../language/rules/nearest.ts';
import { filesIn, foldersUnder } from '../host/folders.ts';
import { UsageError } from '../host/usage-error.ts';
import type { Format } from './import-formats.ts';

/** Reads the files to import. A copy of a file counts once. */
export function sourcesAt(paths: readonly string[], wanted: readonly Format[]): SourceText[] {
  const extensions = [...new Set(wanted.flatMap((format) => format.extensions))];
  const sources = paths.flatMap((path) => filesAt(resolve(path), extensions)).map(read);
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

/** Latin-1 is Java's encoding for .properties, and older XML often declares it. */
function read(path: string): SourceText {
  const bytes = readFileSync(path);
  const mayBeLatin =
    /\.properties$/i.test(path) ||
    /^<\?xml[^>]*\sencoding\s*=\s*["'](?:iso-8859-1|windows-1252)["']/i.test(bytes.toString('latin1', 0, 100));
  const encoding = mayBeLatin && !isUtf8(bytes) ? 'windows-1252' : 'utf-8';
  return { name: basename(path), text: new TextDecoder(encoding).decode(bytes) };
}
