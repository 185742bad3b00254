import { isKeyword } from '../../language/expression/syntax.ts';
import { flow as flowShape, type Flow } from '../../language/flow/flow.ts';
import { enclosing } from '../../language/flow/model.ts';
import { freeName } from '../../language/flow/names.ts';
import { kindOf, step as stepShape, stepKinds, type Step } from '../../language/flow/step.ts';
import { FormatError } from '../../language/formats/error.ts';
import { flowsIn } from '../../language/project/parsed-file.ts';
import { paramsOf } from '../../language/project/project.ts';
import { variablesAt } from '../../language/rules/scope.ts';
import { plainValue } from '../../language/source/plain-scalar.ts';
import type { TextEdit } from '../../language/source/span.ts';
import { EditRefused } from '../../language/source/yaml-edit.ts';
import { Layout } from '../../language/source/yaml-layout.ts';
import { insertMember, replaceValue } from '../../language/source/yaml-splice.ts';
import type { YamlMap } from '../../language/source/yaml-tree.ts';
import { entryLines, usualIndentation, write } from '../../language/source/yaml-write.ts';
import type { Cursor } from '../feature.ts';
import { ownerOf, slotAt } from '../syntax/slot.ts';
import { paramsOfSample, type SampleParam } from './params-of-sample.ts';

/** Adds the params of a sample to the step at the cursor, if it has a body to read, or else to the flow. */
export function addParams(cursor: Cursor, sample: string): TextEdit[] {
  const { file, project, offset } = cursor;
  const holder = holderAt(cursor);
  if (holder?.$node.kind !== 'map')
    throw new EditRefused('Put the cursor in the flow or step that is to get the params.');

  const present = holder.$shape === flowShape ? paramsOf(holder as Flow, project) : (holder.params ?? []);
  const read = new Set(present.flatMap(({ name, value }) => [value.path ?? name, `${value.path ?? name}[]`]));
  const taken = new Set(variablesAt(project, file, Math.max(offset, holder.$node.start)).map(({ name }) => name));
  const lines = readSample(sample)
    .filter(({ path }) => !read.has(path))
    .map((param) => declaration(param, takeName(param.keys, taken)));
  if (lines.length === 0) throw new EditRefused('The sample has no value that is not a param already.');
  return insertion(new Layout(file.document), holder.$node, lines);
}

function holderAt({ file, offset }: Cursor): Flow | Step | undefined {
  const slot = slotAt(file, offset);
  const owner = slot && ownerOf(file, slot);
  const step = enclosing(owner, stepShape);
  const kind = step && kindOf(step);
  if (kind && stepKinds[kind].paramsFrom) return step;
  const flows = flowsIn(file);
  return enclosing(owner, flowShape) ?? (flows.findLast(({ key }) => key.start <= offset) ?? flows[0])?.value;
}

function readSample(sample: string): SampleParam[] {
  try {
    return paramsOfSample(sample);
  } catch (error) {
    throw error instanceof FormatError
      ? new EditRefused(`The sample is neither JSON nor XML. ${error.message}`)
      : error;
  }
}

/** The last key, with as many of the keys before it as make the name its own. */
function takeName(keys: readonly string[], taken: Set<string>): string {
  const own = keys.filter((key) => key !== '#text');
  const candidates = own.map((_, count) => camelCase(own.slice(-count - 1)));
  const isFree = (name: string) => !taken.has(name) && !isKeyword(name) && plainValue(name) === name;
  const name = candidates.find(isFree) ?? freeName(candidates.at(-1) ?? 'items', (each) => !isFree(each));
  taken.add(name);
  return name;
}

function camelCase(keys: readonly string[]): string {
  const words = keys.join(' ').normalize('NFKD').replace(/\p{M}/gu, '').match(/\w+/g) ?? ['value'];
  const joined = words.map((word, index) => (index === 0 ? word : word[0]!.toUpperCase() + word.slice(1))).join('');
  return /^\d/.test(joined) ? `_${joined}` : joined;
}

function declaration({ path, type }: SampleParam, name: string): string {
  const isByName = path === name || path === `${name}[]`;
  // Only null gives `any`.
  const fields = { type, ...(!isByName && { path }), ...(type === 'any' && { optional: true }) };
  return `${name}: ${Object.keys(fields).length === 1 ? type : write(fields, usualIndentation).flow()}`;
}

function insertion(layout: Layout, holder: YamlMap, lines: readonly string[]): TextEdit[] {
  const whole = { flow: () => `{ ${lines.join(', ')} }`, body: lines };
  const index = holder.written.findIndex(({ name }) => name === 'params');
  const member = layout.membersOf(holder)[index];
  if (member && member.value.start < member.start)
    throw new EditRefused('These params come from an anchor. Add to them there.');
  if (member?.value.kind === 'map' && member.value.written.length > 0) {
    return insertMember(layout, member.value, member.value.written.length, { flow: () => lines.join(', '), lines });
  }
  if (member) return replaceValue(layout, { parent: holder, member }, whole);
  const next = holder.written.findIndex(({ name }) => ['set', 'handlers', 'steps', 'response'].includes(name));
  return insertMember(layout, holder, next < 0 ? holder.written.length : next, {
    flow: () => `params: ${whole.flow()}`,
    lines: entryLines('params', whole, layout.indentation),
  });
}
