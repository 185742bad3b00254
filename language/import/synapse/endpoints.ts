import { binary, call, textTerm, valueOf } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { withComment } from '../yaml.ts';
import { leaves, toLeaf, toUnknown, type Manner, type Sending } from './addresses.ts';
import { nameOf, peek, registryPath } from './config.ts';
import { expression } from './expressions.ts';
import type { SynapseFlow } from './flow.ts';
import { asText } from './xpath.ts';

// Endpoints that stand for others: by name, by choice, from a template or as a group.

const groups = ['failover', 'loadbalance', 'loadBalance'];

/** Each member is tried when the one before cannot be reached. */
function toGroup(flow: SynapseFlow, group: Element, manner: Manner): Sending {
  const members = group.all('endpoint').map((member) => toEndpoint(flow, member, manner));
  if (members.length === 0) throw new Untranslatable('no endpoints');
  for (const name of ['algorithm', 'policy', 'failover', 'buildMessage']) group.get(name);
  const balanced = group.name === 'failover' ? '' : 'Calls are no longer spread over the endpoints. ';
  const remark = flow.config.note(
    group,
    `${balanced}The next endpoint is tried only if nothing was sent, so that no request is acted on twice.`,
  );
  const first = members.reduceRight<Step | undefined>((next, { steps }) => {
    return next
      ? { steps, handlers: [{ on: 'error', when: 'error.sent == false', steps: [next] }] }
      : steps.length === 1
        ? steps[0]
        : { steps };
  }, undefined);
  return { steps: [withComment(first!, remark)], ids: members.flatMap(({ ids }) => ids) };
}

export function toNamed(flow: SynapseFlow, at: Element, key: string, manner: Manner): Sending {
  const { config } = flow;
  const named = config.find('endpoint', key);
  if (named) return flow.within(named, () => toEndpoint(flow, named, manner, true));
  return toUnknown(flow, at, key, `The endpoint ${key} is in none of the files.`, manner);
}

/** Sends to the named endpoint whose key an expression gives. */
function toChosen(flow: SynapseFlow, at: Element, written: string, manner: Manner): Sending {
  const named = flow.config.all('endpoint').filter((each) => !peek(each, 'key-expression'));
  if (named.length === 0) throw new Untranslatable('a choice among endpoints that are in none of the files');
  const key = flow.config.names.take('endpoint');
  const chosen = call(
    'replacePattern',
    'text',
    asText(expression(flow, written)),
    textTerm(registryPath),
    textTerm(''),
  );
  const ids: string[] = [];
  const choices = named.map(nameOf).map((name) => ({
    when: binary({ code: key }, '==', textTerm(name)),
    steps() {
      const sending = toNamed(flow, at, name, manner);
      ids.push(...sending.ids);
      return sending.steps;
    },
  }));
  const unknown = () => [flow.fail({ error: 'NO_ADDRESS', message: 'There is no such endpoint.', status: 502 })];
  const steps = [{ set: { [key]: valueOf(chosen.code) } }, ...flow.choose([...choices, { steps: unknown }])];
  return { steps: [{ steps }], ids };
}

/** Sends to the endpoint that a template holds, with each `$parameter` filled in. */
function toTemplated(flow: SynapseFlow, endpoint: Element, key: string, manner: Manner): Sending {
  const named = flow.config.find('template', key);
  const pattern = named?.child('endpoint');
  if (!named || !pattern) throw new Untranslatable('a template that is in none of the files');
  const given = [
    ...named.all('parameter').map((each) => [nameOf(each), peek(each, 'defaultValue')] as const),
    ...['name', 'uri'].map((name) => [name, endpoint.get(name)] as const),
    ...endpoint.all('parameter').map((each) => [each.get('name'), each.get('value')] as const),
  ];
  const values = new Map(given.filter(([, value]) => value !== undefined));
  const filled = pattern.rewritten(/\$(\w+)/g, (name) => values.get(name));
  return flow.within(named, () => toEndpoint(flow, filled, manner));
}

export function toEndpoint(flow: SynapseFlow, endpoint: Element, given: Manner, isNamed = false): Sending {
  const key = endpoint.get('key');
  if (key && !endpoint.child(...leaves, ...groups)) return toNamed(flow, endpoint, key, given);
  const manner = isNamed ? { ...given, title: nameOf(endpoint) } : given;
  const [choice, templateKey] = [endpoint.get('key-expression'), endpoint.get('template')];
  if (choice) return toChosen(flow, endpoint, choice, manner);
  if (templateKey) return toTemplated(flow, endpoint, templateKey, manner);
  const inner = endpoint.child(...leaves, ...groups);
  if (!inner) throw new Untranslatable('a kind of endpoint that has no counterpart');
  const { steps, ids } = groups.includes(inner.name) ? toGroup(flow, inner, manner) : toLeaf(flow, inner, manner);
  const { notImported, remark } = flow.config.leftovers(endpoint);
  return { steps: [...notImported, withComment(steps[0]!, remark), ...steps.slice(1)], ids };
}

/** The steps, and what holds the answer after them. */
export function answerOf(flow: SynapseFlow, { steps, ids }: Sending): { steps: Step[]; result: string | undefined } {
  if (ids.length < 2) return { steps, result: ids[0] };
  const result = flow.config.names.take('answer');
  const latest = ids.map((code) => ({ code })).reduceRight((later, each) => binary(later, '??', each));
  return { steps: [...steps, { set: { [result]: valueOf(latest.code) } }], result };
}
