import { stepsOf, type Flow } from '../flow/flow.ts';
import type { Step } from '../flow/step.ts';
import type { Project } from '../project/project.ts';
import { fieldOf, type Field, type Item } from './diagram.ts';
import type { Estate } from './estate.ts';
import { expressionsIn, parseTemplate } from './expression.ts';
import { isOutgoing, portsOf, type Link } from './links.ts';

// How flows and millrace.yaml refer to a diagram.

export type OutputUse = NonNullable<Step['publish'] | Step['http']>;

export interface Port {
  readonly application: Item | undefined;
  /** As the flow names it, or undefined if it does not. */
  readonly applicationId: string | undefined;
  readonly name: string;
}

export function applicationOf({ byId }: Estate, id: string | undefined): Item | undefined {
  const item = byId.PROCESS.get(id ?? '');
  return item?.kind === 'application' ? item : undefined;
}

/** The steps' fields that name an output. */
export function outputUsesOf(flow: Flow): OutputUse[] {
  return stepsOf(flow).flatMap(({ publish, http, exclude }) => {
    const use = publish ?? http;
    return !exclude && use?.output !== undefined ? use : [];
  });
}

/** Reads `NAME` or `Application.NAME`. Either part may itself hold dots. */
export function outputNamed(estate: Estate, written: string, flow: Flow | undefined): Port {
  const own = applicationOf(estate, flow?.trigger?.input?.application);
  const dots = Array.from(written.matchAll(/\./g), ({ index }) => index);
  const dot = dots.find((index) => applicationOf(estate, written.slice(0, index))) ?? dots[0];
  if (dot === undefined || (own && portsOf(own, 'output').includes(written))) {
    return { application: own, applicationId: undefined, name: written };
  }
  const applicationId = written.slice(0, dot);
  return { application: applicationOf(estate, applicationId), applicationId, name: written.slice(dot + 1) };
}

/** The names that an `input` trigger may give. */
export function inputsOf(application: Item): string[] {
  return application.fields.flatMap(({ tag, value }) => (tag === 'input' || tag === 'inboundQueues' ? value : []));
}

export function linksOfPort(
  estate: Estate,
  application: Item | undefined,
  side: 'input' | 'output',
  name: string,
): Link[] {
  const links = application ? estate.linksAt(application) : [];
  return links.filter((link) => link.port === name && isOutgoing(link) === (side === 'output'));
}

/** The queue or web service that a link joins its application or connector to. */
export function farEndOf(link: Link): Item {
  return (isOutgoing(link) ? link.to : link.from)!;
}

/** The connector that the project maps a link to: by its provider, or else by its web service. */
export function mappedConnector({ settings }: Pick<Project, 'settings'>, link: Link): string | undefined {
  const far = farEndOf(link);
  const named = (item: Item | undefined) => settings?.enactor?.providers?.find(({ name }) => name === item?.id)?.value;
  return named(link.provider) ?? (far.kind === 'queue' ? undefined : named(far));
}

export function variablesIn(field: Field | undefined): string[] {
  return expressionsIn(parseTemplate(field?.value ?? '')).flatMap((each) =>
    each.form === 'variable' ? each.name : [],
  );
}

export function queueVariablesOf(link: Link): string[] {
  return variablesIn(fieldOf(farEndOf(link), 'queueName'));
}
