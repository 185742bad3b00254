import assert from 'node:assert/strict';
import { fileKindOf } from '../../../language/project/membership.ts';
import { parseFile } from '../../../language/project/parsed-file.ts';
import { createProject } from '../../../language/project/project.ts';
import { checkProject } from '../../../language/rules/check.ts';
import { applyEdits } from '../../../language/source/span.ts';

const main = 'a.flow.yaml';
const mark = /«([\w-]+)\|([^»]*)»/g;

/** One flow file's text, or texts by name. */
const asFiles = (files) => (typeof files === 'string' ? { [main]: files } : files);

export const fileOf = (name, text) => parseFile(fileKindOf(name), { path: `/p/${name}`, text });

export function projectOf(files, environment?) {
  return createProject(
    '/p',
    Object.entries(asFiles(files)).map(([name, text]) => fileOf(name, text)),
    environment,
  );
}

export const isSerious = ({ severity }) => severity === 'error' || severity === 'warning';

/** A file with one HTTP flow, which has the param `id` and these lines under `steps`. */
export function steps(...lines) {
  const head =
    'flows:\n  main:\n    trigger: { http: { method: POST, path: /main } }\n    params: { id: text }\n    steps:\n';
  return head + lines.map((line) => `      ${line}\n`).join('');
}

/** Asserts that the errors and warnings are exactly those marked `«code|token»`. Notes and hints count once one is marked. */
export function assertMarks(marked, environment?) {
  const files = Object.entries<string>(asFiles(marked));
  const plain = Object.fromEntries(files.map(([name, text]) => [name, text.replace(mark, '$2')]));
  const diagnostics = checkProject(projectOf(plain, environment));
  for (const [name, expected] of files) {
    const shown = diagnostics.filter(
      (each) => each.file === `/p/${name}` && (isSerious(each) || expected.includes(`«${each.code}|`)),
    );
    const edits = shown.map(({ code, start, end }) => ({
      start,
      end,
      text: `«${code}|${plain[name].slice(start, end)}»`,
    }));
    assert.equal(applyEdits(plain[name], edits), expected);
  }
}

/** The texts after the quick fix with this title. */
export function fixed(given, title) {
  const files = asFiles(given);
  const offered = checkProject(projectOf(files)).flatMap(({ file, fixes }) =>
    (fixes?.() ?? []).map((fix) => ({ ...fix, file })),
  );
  const fix = offered.find((each) => each.title === title);
  assert.ok(fix, `"${title}" is not among: ${offered.map((each) => each.title).join('; ')}`);
  const result = { ...files };
  for (const [path, edits] of Map.groupBy(fix.edits, (edit) => edit.file ?? fix.file)) {
    const name = path.slice('/p/'.length);
    result[name] = applyEdits(files[name] ?? '', edits);
  }
  return typeof given === 'string' && Object.keys(result).length === 1 ? result[main] : result;
}
