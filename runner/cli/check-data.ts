import { relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Diagnostic } from '../../language/diagnostic.ts';
import { explanationOf } from '../../language/rules/catalogue.ts';
import type { SourceFile } from '../../language/source/span.ts';
import manifest from '../../package.json' with { type: 'json' };
import { positionOf } from '../engine/place.ts';
import type { Checked } from './check-text.ts';

const sarifLevels = { error: 'error', warning: 'warning', info: 'note', hint: 'note' } as const;

/** From the current folder, with `/` on every system. */
function nameOf({ path }: SourceFile): string {
  return relative('.', path).replaceAll(sep, '/');
}

export function jsonReport(files: readonly Checked[]): string {
  const rows = files.flatMap(({ file, diagnostics }) =>
    diagnostics.map((each) => {
      const { severity, code, message } = each;
      return { file: nameOf(file), ...positionOf(file, each), severity, code, message };
    }),
  );
  return JSON.stringify(rows, null, 2);
}

/** SARIF 2.1.0, which code-scanning services read. */
export function sarifReport(files: readonly Checked[]): string {
  const codes = [...new Set(files.flatMap(({ diagnostics }) => diagnostics.map(({ code }) => code)))];
  const rules = codes.map((id) => {
    const text = explanationOf(id);
    return { id, shortDescription: { text: id }, fullDescription: { text }, help: { text } };
  });
  const results = files.flatMap(({ file, diagnostics }) =>
    diagnostics.map((each) => ({
      ruleId: each.code,
      ruleIndex: codes.indexOf(each.code),
      level: sarifLevels[each.severity],
      message: { text: each.message },
      locations: [{ physicalLocation: { artifactLocation: locationOf(file), region: regionOf(file, each) } }],
    })),
  );
  const driver = { name: 'Millrace', version: manifest.version, rules };
  const run = { tool: { driver }, columnKind: 'utf16CodeUnits', results };
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] },
    null,
    2,
  );
}

function locationOf(file: SourceFile): { uri: string } {
  const name = nameOf(file);
  const isOutside = /^(?:\.\.|[A-Za-z]:)\//.test(name);
  return { uri: isOutside ? pathToFileURL(file.path).href : name.split('/').map(encodeURIComponent).join('/') };
}

function regionOf(file: SourceFile, { start, end }: Diagnostic) {
  const [from, to] = [positionOf(file, { start }), positionOf(file, { start: end })];
  return { startLine: from.line, startColumn: from.column, endLine: to.line, endColumn: to.column };
}
