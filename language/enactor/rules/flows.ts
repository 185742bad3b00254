import { stepsOf, type Flow } from '../../flow/flow.ts';
import { spanOf, type Entry, type ModelNode } from '../../flow/model.ts';
import type { Project } from '../../project/project.ts';
import { suggestion, ticked } from '../../rules/nearest.ts';
import {
  applicationOf,
  inputsOf,
  linksOfPort,
  outputNamed,
  outputUsesOf,
  queueVariablesOf,
  type OutputUse,
} from '../bindings.ts';
import { fieldOf, type Item } from '../diagram.ts';
import { addField } from '../edit.ts';
import { resolved } from '../evaluate.ts';
import { portsOf, type Link } from '../links.ts';
import { atNode, fix, retyped, type Context, type Place } from './rule.ts';

const at = (model: ModelNode, field?: string) => atNode(model, spanOf(model, field));

/** Faults that need no diagram to be seen. */
export function outputSettings(flow: Flow, project: Project, report: Context['report']): void {
  for (const { publish, http, exclude } of stepsOf(flow)) {
    const use = exclude ? undefined : (publish ?? http);
    if (use?.variables && use.output === undefined)
      report('invalid-value', at(use, 'variables'), '`variables` works only beside `output`.');
  }
  if (project.settings?.enactor || (project.files[0]?.kind === 'project' && (project.settings?.$incomplete ?? true)))
    return;
  const { input } = flow.trigger ?? {};
  for (const place of [
    ...(input ? [at(input, 'application')] : []),
    ...outputUsesOf(flow).map((use) => at(use, 'output')),
  ]) {
    report('unknown-target', place, 'This project has no diagram. Name one under `enactor` in millrace.yaml.');
  }
}

export function checkInput(context: Context, flow: Flow): void {
  const { input } = flow.trigger ?? {};
  if (!input) return;
  const application = applicationOf(context.estate, input.application);
  if (!application) return unknownApplication(context, at(input, 'application'), input.application, '');
  if (!inputsOf(application).includes(input.name))
    return unknownPort(context, at(input, 'name'), application, 'input', input.name, '');
  const links = linksOfPort(context.estate, application, 'input', input.name);
  if (links.length === 0)
    context.report('unlinked', at(input, 'name'), 'No connection leads to this input, so the flow never runs.');
  checkVariables(context, input, links);
  if (
    input.deadLetter !== undefined &&
    links.some(({ from }) => resolved(fieldOf(from, 'queueName'), context.estate) === input.deadLetter)
  ) {
    context.report(
      'dead-letter-loop',
      at(input, 'deadLetter'),
      'Dead letters would go back to the queue that they came from. Name another.',
    );
  }
}

export function checkOutputs(context: Context, flow: Flow): void {
  for (const use of outputUsesOf(flow)) checkOutput(context, flow, use);
}

function checkOutput(context: Context, flow: Flow, use: OutputUse): void {
  const { estate, report } = context;
  const place = at(use, 'output');
  const { application, applicationId, name } = outputNamed(estate, use.output!, flow);
  if (!application) {
    if (applicationId !== undefined) return unknownApplication(context, place, applicationId, `.${name}`);
    if (flow.trigger?.input) return;
    const owners = estate.items.filter((item) => portsOf(item, 'output').includes(name)).slice(0, 5);
    const message = `This flow is on no application's input, so write \`${owners[0]?.id ?? 'Application'}.${name}\`.`;
    return report('unknown-port', place, message, () => owners.map(({ id }) => retyped(`${id}.${name}`, place)));
  }
  if (!portsOf(application, 'output').includes(name)) {
    return unknownPort(
      context,
      place,
      application,
      'output',
      name,
      applicationId === undefined ? '' : `${applicationId}.`,
    );
  }
  const links = linksOfPort(estate, application, 'output', name);
  // A faulty connection has its own diagnostic.
  if (links.length === 0 && estate.links.some(({ kind, from }) => !kind && from === application)) return;
  if (links.length === 0)
    report(
      'unknown-target',
      place,
      'The diagram links this output to nothing, so the message would have nowhere to go. Add a connection.',
    );
  else if (use.$field === 'http' && !links.some(({ kind }) => kind === 'call')) {
    report(
      'illegal-connection',
      place,
      'The diagram links this output to a queue, not to a web service. Use `publish`.',
    );
  }
  if (use.$field === 'publish') checkVariables(context, use, links);
}

function checkVariables(
  { report }: Context,
  model: ModelNode & { variables?: readonly Entry<unknown>[] },
  links: readonly Link[],
): void {
  const missing = new Set(links.flatMap(queueVariablesOf));
  for (const { name } of model.variables ?? []) missing.delete(name);
  if (missing.size > 0 && !model.$incomplete)
    report('missing-field', at(model), `The queue's name needs ${ticked([...missing], 'and')}. Add \`variables\`.`);
}

function unknownApplication({ estate, report, likely }: Context, place: Place, id: string, rest: string): void {
  const meant = likely(
    id,
    estate.items.flatMap((item) => (item.kind === 'application' ? item.id : [])),
  );
  const message = `The diagram has no application \`${id}\`. ${suggestion(meant, 'Give its `processId`.')}`;
  report('unknown-target', place, message, () => [retyped(meant && meant + rest, place)]);
}

function unknownPort(
  { report, likely }: Context,
  place: Place,
  application: Item,
  side: 'input' | 'output',
  name: string,
  lead: string,
): void {
  const meant = likely(name, side === 'input' ? inputsOf(application) : portsOf(application, side));
  report(
    'unknown-port',
    place,
    `\`${application.id}\` has no ${side} \`${name}\`. ${suggestion(meant, 'Add it in the diagram.')}`,
    () => [
      retyped(meant && lead + meant, place),
      fix(`Add the ${side} ${name} to ${application.id}`, application.file, addField(application, side, name)),
    ],
  );
}
