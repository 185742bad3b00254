import assert from 'node:assert/strict';
import { importSynapse } from '../../../../language/import/synapse/import.ts';
import { loadProjects } from '../../../../runner/host/load-project.ts';
import { judge } from '../../../../runner/host/verdict.ts';
import { serve } from '../../../support/http.ts';
import { temporaryFolder } from '../../../support/temporary.ts';

export const definitions = (xml: string) => `<definitions xmlns="http://ws.apache.org/ns/synapse">${xml}</definitions>`;

export const api = (steps: string, more = '') =>
  `<api name="Shop" context="/shop"><resource methods="POST" url-mapping="/do"><inSequence>${steps}</inSequence>${more}</resource></api>`;

export const address = (uri: string) => `<endpoint><address uri="${uri}"/></endpoint>`;

/** Imports artifacts, and checks that only `notImported` steps are at fault. */
export function imported(xml: string, others: Record<string, string> = {}) {
  const sources = Object.entries({ 'synapse.xml': definitions(xml), ...others }).map(([name, text]) => ({
    name,
    text,
  }));
  const result = importSynapse(sources, 'test');
  const files = Object.fromEntries(result.files);
  const text = Object.entries(files)
    .flatMap(([name, each]) => (name === '.env' ? [] : [each]))
    .join('\n');
  const faults = loadProjects(temporaryFolder(files))
    .flatMap((project) => judge(project).diagnostics)
    .filter(({ severity, code }) => /error|warning/.test(severity) && code !== 'not-imported');
  assert.deepEqual(
    faults.map(({ message }) => message),
    [],
    text,
  );
  return { ...result, files, text };
}

export async function running(xml: string) {
  const { files, notImported } = imported(xml);
  assert.deepEqual(notImported, []);
  return serve('flows: {}', files);
}
