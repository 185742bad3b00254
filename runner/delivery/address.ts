import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { spanOf, type ModelNode } from '../../language/flow/model.ts';
import { splitHeld, type QueueTrigger } from '../../language/flow/triggers/queue.ts';
import { parseYaml } from '../../language/source/parse-yaml.ts';
import { entryOf } from '../../language/source/yaml-tree.ts';
import { toText } from '../../language/values/value.ts';
import type { Options } from '../connectors/queue/contract.ts';
import { setupErrorAt } from '../engine/place.ts';
import { readText } from '../host/load-project.ts';

type Addressed = ModelNode & Pick<QueueTrigger, 'holder' | 'options'> & { readonly exchange?: string };

/** What the `holder`, `options` and `exchange` of a trigger or `publish` come to. Only a holder gives a name. */
export function resolveAddress(fields: Addressed, projectFolder: string): { name?: string; options?: Options } {
  const { holder, exchange } = fields;
  const held = holder && splitHeld(heldQueue(holder.name, projectFolder) ?? holder.default);
  if (held?.name === '') throw setupErrorAt(fields.$file, spanOf(fields, 'holder'), 'The holder names no queue.');
  const entries = [...optionsIn(fields, 'options', fields.options), ...optionsIn(fields, 'holder', held?.options)];
  if (exchange !== undefined) entries.unshift(['exchange', exchange]);
  return { ...(held && { name: held.name }), ...(entries.length > 0 && { options: Object.fromEntries(entries) }) };
}

function optionsIn(fields: ModelNode, field: string, written = ''): [string, string][] {
  const pairs = written.split(/&(?:amp ?;)?/).filter((pair) => pair.trim() !== '');
  return pairs.map((pair) => {
    const [name = '', ...value] = pair.replace(/^\s*\?/, '').split('=');
    if (value.length > 0 && name.trim()) return [name.trim(), value.join('=').trim()];
    throw setupErrorAt(fields.$file, spanOf(fields, field), `The option "${pair.trim()}" must be like name=value.`);
  });
}

/** What appSettings.yml says that a holder stands for. */
export function heldQueue(holder: string, projectFolder: string): string | undefined {
  const path = ['appSettings.yml', 'appSettings.yaml'].map((name) => join(projectFolder, name)).find(existsSync);
  if (!path) return undefined;
  const file = { path, text: readText(path) };
  const { root, problems } = parseYaml(file.text);
  const problem = problems.find(({ code }) => code !== 'leading-zero');
  if (problem) throw setupErrorAt(file, problem, problem.message);
  const queues = entryOf(root, 'queues')?.value;
  const stray = [root, queues].find(
    (each) => each?.kind === 'list' || (each?.kind === 'scalar' && each.value !== null),
  );
  if (stray)
    throw setupErrorAt(file, stray, 'This must be lines of `NAME: VALUE`, with a plain space after the colon.');
  const node = (entryOf(queues, holder) ?? entryOf(root, `queues.${holder}`))?.value;
  if (!node) return undefined;
  if (node.kind === 'scalar' && node.value !== null) return toText(node.value);
  throw setupErrorAt(file, node, `queues.${holder} must be a queue and its options, such as orders?durable=true.`);
}
