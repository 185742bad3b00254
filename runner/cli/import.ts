import { basename, resolve } from 'node:path';
import { formatOf } from '../../language/import/detect.ts';
import { ImportError, type Imported, type Remark } from '../../language/import/result.ts';
import { listed } from '../../language/rules/nearest.ts';
import { counted } from '../../language/wording.ts';
import { SetupError } from '../engine/failure.ts';
import { formats, type Format, type ImportSummary } from './import-formats.ts';
import { sourcesAt } from './import-sources.ts';
import { nextSteps, writeProject } from './new-folder.ts';

export interface ImportFlags {
  readonly out: string;
  readonly json?: boolean;
}

/** With no format given, what the files hold decides. */
export async function importFiles(given: Format | undefined, paths: readonly string[], flags: ImportFlags) {
  const folder = resolve(flags.out);
  const chosen = Object.entries(flags).flatMap(([flag, value]) => (value === true ? [flag] : []));
  let imported: Imported;
  try {
    const format = given ?? formats[formatOf(await sourcesAt(paths, Object.values(formats)))]!;
    const importer = await format.load();
    imported = importer(await sourcesAt(paths, [format]), basename(folder), new Set(chosen));
  } catch (error) {
    throw error instanceof ImportError ? new SetupError(`${error.message} Nothing was written.`) : error;
  }
  const summary = { ...imported, folder, files: writeProject(folder, imported.files) };
  console.log(flags.json ? JSON.stringify(summary satisfies ImportSummary) : summaryText(summary, flags.out));
}

function summaryText(
  { folder, files, flows, notImported, notes, variables, environments }: ImportSummary,
  out: string,
) {
  const section = (heading: string, remarks: readonly Remark[]) =>
    remarks.length > 0 ? ['', heading, ...remarks.map(({ place, text }) => `  ${place}  ${text}`)] : [];
  const lacksIgnore = variables.length > 0 && !files.includes('.gitignore');
  return [
    `Imported ${counted(flows, 'flow')} into ${folder}: ${listed(files, 'and')}.`,
    ...section('Not imported. Each is a notImported step, and an error until you replace it:', notImported),
    ...section('To review:', notes),
    ...(variables.length > 0 ? ['', `In .env: ${listed(variables, 'and')}. Fill in any that is empty.`] : []),
    ...(lacksIgnore ? ['Make sure that your .gitignore lists .env.'] : []),
    '',
    ...nextSteps(out, 'millrace check', 'millrace run', ...environments.map((name) => `millrace run --env ${name}`)),
  ].join('\n');
}
