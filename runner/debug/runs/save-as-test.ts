import { withEstate } from '../../../language/enactor/project-estate.ts';
import { stepsOf } from '../../../language/flow/flow.ts';
import { nameOf, nodeOf } from '../../../language/flow/model.ts';
import { freeName } from '../../../language/flow/names.ts';
import { addressOf } from '../../../language/flow/parts.ts';
import { kindOf, type Step } from '../../../language/flow/step.ts';
import { parseFile, type ParsedFile } from '../../../language/project/parsed-file.ts';
import { createProject, type Project } from '../../../language/project/project.ts';
import { checkProject } from '../../../language/rules/check.ts';
import { applyEdits, type TextEdit } from '../../../language/source/span.ts';
import { setValue } from '../../../language/source/yaml-edit.ts';
import { pathAt, pathTo, type YamlPath } from '../../../language/source/yaml-path.ts';
import { objectOf } from '../../../language/values/objects.ts';
import { isList, isObject, type Value, type ValueObject } from '../../../language/values/value.ts';
import { positionOf } from '../../engine/place.ts';
import { loadProject, readerIn } from '../../host/load-project.ts';
import { runTest } from '../../testing/run-test.ts';
import type { CustomRequests } from '../protocol.ts';
import type { RunTrace } from '../trace.ts';
import type { History } from './history.ts';
import { TestDraft } from './test-draft.ts';

type Change = TextEdit & { readonly file: ParsedFile };

const mostTrials = 10;

/**
 * Writes a run as a flow test, and tries it on the edited project in memory. What differs from one run to the next,
 * such as a `uuid()`, is left out of its expectations, so the test that the user gets passes.
 */
export async function saveAsTest(
  trace: RunTrace,
  history: History,
): Promise<ReturnType<CustomRequests['millrace/runAsTest']>> {
  const { flow, run } = trace.frame;
  const draft = new TestDraft(trace, history);
  const project = loadProject(flow.model.$file.path, { environment: run.generation.project.environment });
  const { ids, changes: idChanges } = nameSteps([...draft.mocked.keys()], project);
  const file = testFileFor(flow.model.$file.path, project);
  const title = freeName(draft.title, (name) => project.tests.some((test) => nameOf(test) === name), ' ');

  let test = await draft.test(ids);
  for (let trial = 1; ; trial++) {
    const changes = [
      ...idChanges,
      ...setValue(file.document, ['tests', title], test).map((edit) => ({ ...edit, file })),
    ];
    const faults = await faultsOf(changed(project, changes), title);
    if (faults.length === 0) return { title, edits: changes.map(asFileEdit) };
    const grave = faults.find(({ path }) => !isVolatile(path)) ?? (trial === mostTrials ? faults[0] : undefined);
    if (grave) throw new Error(`A test of ${trace.name} would not pass, so none was saved. ${grave.message}`);
    test = { ...test, expect: faults.reduce((expect, { path }) => relaxed(expect, path), test.expect as ValueObject) };
  }
}

/** Mocks are by id, so a step with none is given one. The run may be of an earlier version of its file. */
function nameSteps(steps: readonly Step[], project: Project): { ids: Map<Step, string>; changes: Change[] } {
  const current = new Map([...project.flows.values()].flatMap(stepsOf).map((step) => [addressOf(step), step]));
  const taken = new Set(project.files.flatMap(({ names }) => names.map(({ name }) => name)));
  const given = new Map<Step['$node'], string>();
  const changes: Change[] = [];
  function idOf(old: Step): string {
    const step = current.get(addressOf(old));
    const file = project.files.find(({ path }) => path === step?.$file.path);
    const path = step && pathTo(file?.document.root, step.$node);
    if (!step || !file || !path || kindOf(step) !== kindOf(old))
      throw new Error('The flow has changed since that run. Run it again, and save the new run.');
    const known = step.id ?? given.get(step.$node);
    if (known !== undefined) return known;
    const id = freeName(nameFor(step), (name) => taken.has(name));
    taken.add(id);
    given.set(step.$node, id);
    const edits = setValue(file.document, [...path, 'id'], id, Object.keys(step.$shape.fields));
    changes.push(...edits.map((edit) => ({ ...edit, file })));
    return id;
  }
  return { ids: new Map(steps.map((step) => [step, idOf(step)])), changes };
}

/** Such as `callCharges`, after the last word of an HTTP step's path. */
function nameFor(step: Step): string {
  const target = step.http && (nodeOf(step.http, 'path') ?? nodeOf(step.http, 'url'));
  const written = target?.kind === 'scalar' ? String(target.value) : '';
  const word = written
    .replace(/\$\{[^}]*\}|\?.*/g, '')
    .match(/(?<=\/)[a-z]{2,}/gi)
    ?.at(-1);
  return word ? `call${word.charAt(0).toUpperCase()}${word.slice(1)}` : `${kindOf(step)}Step`;
}

function testFileFor(flowPath: string, { files }: Project): ParsedFile {
  const base = flowPath.replace(/\.flow\.ya?ml$/i, '.flowtest.');
  return files.find(({ path }) => path.startsWith(base)) ?? parseFile('test', { path: `${base}yaml`, text: '' });
}

function changed({ folder, files, environment }: Project, changes: readonly Change[]): Project {
  const byFile = Map.groupBy(changes, ({ file }) => file);
  const edited = [...byFile].map(([{ kind, path, text }, own]) =>
    parseFile(kind, { path, text: applyEdits(text, own) }),
  );
  const all = [...files.filter((file) => !byFile.has(file)), ...edited];
  return withEstate(createProject(folder, all, environment), readerIn(folder));
}

/** Why the test does not pass. Each path leads from its `expect` to what was not met. */
async function faultsOf(project: Project, title: string): Promise<{ message: string; path: YamlPath }[]> {
  const error = checkProject(project).find(({ severity }) => severity === 'error');
  const test = project.tests.find((each) => nameOf(each) === title);
  if (error || !test) return [{ message: `The project has an error: ${error?.message}`, path: [] }];
  const { root } = project.files.find((file) => file === test.$file)!.document;
  return (await runTest(project, test)).failures.map(({ message, span, expected, actual }) => ({
    message: expected === undefined ? message : `${message} The run gave ${expected}, and the test ${actual}.`,
    path: expected === undefined ? [] : pathAt(root, span.start).slice(3),
  }));
}

function isVolatile([field]: YamlPath): boolean {
  return field === 'body' || field === 'bodyIncludes' || field === 'sent';
}

function relaxed(expect: ValueObject, [field, ...rest]: YamlPath): ValueObject {
  // The span of a whole map starts at its first key, so dropping that may take another trial.
  if (field === 'sent') return without(expect, [field, ...rest.slice(0, rest.length > 2 ? 3 : 1)]) as ValueObject;
  const { body, bodyIncludes = body, ...others } = expect;
  const left = isObject(bodyIncludes) && rest.length > 0 ? without(bodyIncludes, rest.slice(0, 1)) : {};
  return Object.keys(left ?? {}).length > 0 ? { ...others, bodyIncludes: left } : others;
}

function without(value: Value, [key, ...rest]: YamlPath): Value {
  if (isList(value)) return value.map((item, index) => (index === key ? without(item, rest) : item));
  if (!isObject(value)) return value;
  const fields = Object.entries(value).filter(([name]) => name !== key || rest.length > 0);
  return objectOf(fields.map(([name, field]) => [name, name === key ? without(field, rest) : field]));
}

function asFileEdit({ file, start, end, text }: Change) {
  const at = (offset: number) => positionOf(file, { start: offset });
  return { file: file.path, start: at(start), end: at(end), text };
}
