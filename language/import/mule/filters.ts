import { binary, call, matching, not, termOf, textTerm, valueOf, type Term } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { variablesIn, type Step } from '../bus/prune.ts';
import { kindOf, type MuleFlow, type Processor, type Processors } from './app.ts';
import { copied } from './calls.ts';
import { codeOf, inboundProperty } from './mel-library.ts';
import { conditionOf, expressionOf, partsOf, textOf } from './mel.ts';

// What ends a run early: filters, validators and thrown exceptions.

/** The condition on which a filter accepts the message. */
export function accepts(flow: MuleFlow, filter: Element): Term {
  const { app } = flow;
  const inner = () => filter.parts.map((each) => accepts(flow, each));
  const pattern = () => app.resolved(filter.required('pattern'));
  if (
    filter.read().name.endsWith('filter') &&
    filter.parts.length === 0 &&
    /^(?:not|and|or|message)-/.test(filter.name)
  )
    throw new Untranslatable('no filter in it');
  switch (kindOf(filter)) {
    case 'expression-filter':
      return conditionOf(flow, filter, filter.required('expression'));
    case 'regex-filter': {
      const value = filter.get('value');
      return matching(value ? termOf(partsOf(flow, filter, value)) : flow.payload, pattern(), false);
    }
    case 'wildcard-filter': {
      const choices = pattern()
        .split(',')
        .map((each) =>
          each
            .trim()
            .replace(/[\\^$.+?()[\]{}|]/g, '\\$&')
            .replaceAll('*', '[^]*'),
        );
      return matching(
        flow.payload,
        `${filter.get('caseSensitive') === 'false' ? '(?i)' : ''}^(?:${choices.join('|')})$`,
        false,
      );
    }
    case 'message-property-filter': {
      const [, name, operator, value] = /^([^!=]+?)\s*(!?=)\s*(.*)$/.exec(pattern()) ?? [];
      const scope = filter.get('scope') ?? 'outbound';
      const subject =
        name &&
        (scope === 'inbound'
          ? inboundProperty(flow, name)
          : scope === 'outbound'
            ? flow.header(name)
            : { code: app.variable(name) });
      if (!subject) throw new Untranslatable(`the pattern ${pattern()}`);
      const cased = (term: Term) => (filter.get('caseSensitive') === 'false' ? call('lower', 'text', term) : term);
      const [left, right] =
        value === 'null'
          ? [subject, { code: 'null' }]
          : [cased(call('text', 'text', subject)), cased(textTerm(value!))];
      return binary(left, operator === '=' ? '==' : '!=', right);
    }
    case 'not-filter':
      return not(inner()[0]!);
    case 'message-filter':
    case 'and-filter':
      return inner().reduce((left, right) => binary(left, '&&', right));
    case 'or-filter':
      return inner().reduce((left, right) => binary(left, '||', right));
    case 'filter': {
      const named = app.need(filter.required('ref'));
      return app.inside(named, () => accepts(flow, named));
    }
    default:
      throw new Untranslatable();
  }
}

function raise(flow: MuleFlow, exception: string, message?: string): Step {
  return flow.fail({ error: codeOf(exception), message, status: 500 });
}

const filter: Processor = (flow, element) => {
  const rejected = () => {
    if (element.is('throwOnUnaccepted')) return [raise(flow, 'FilterUnacceptedException')];
    const handler = element.get('onUnaccepted');
    const owner = handler === undefined ? undefined : flow.app.need(handler);
    const steps = !owner ? [] : owner.name.endsWith('flow') ? copied(flow, owner) : flow.process([owner]);
    // A message that is filtered out gets an empty answer.
    return flow.slots ? [...steps, flow.point({ payload: 'null', body: 'null' }), flow.stop()] : steps;
  };
  return flow.choose([{ when: not(accepts(flow, element)), steps: rejected }]);
};

const withoutRepeats: Processor = (flow, element) => {
  const key = valueOf(expressionOf(flow, element, element.get('idExpression') ?? '#[message.id]').code);
  const isFromMessage = variablesIn(key).every((name) => name === 'request');
  if (!flow.isConsuming || !flow.isAtTop || flow.dedupe || !isFromMessage)
    throw new Untranslatable('a key that a trigger cannot use');
  for (const store of element.parts) store.settle();
  flow.dedupe = { key };
  flow.app.note(element, "This is the trigger's `dedupe`, which remembers each key that has succeeded for a day.");
  return [];
};

function validator(isInvalid: (flow: MuleFlow, element: Element) => Term): Processor {
  return (flow, element) => {
    element.get('config-ref');
    const fail = () => [
      raise(flow, element.get('exceptionClass') ?? 'ValidationException', textOf(flow, element, 'message')),
    ];
    return flow.choose([{ when: isInvalid(flow, element), steps: fail }]);
  };
}

const checked = (flow: MuleFlow, element: Element) => termOf(partsOf(flow, element, element.required('value')));
const isTrue = (flow: MuleFlow, element: Element) => conditionOf(flow, element, element.required('expression'));
const isEmpty = (flow: MuleFlow, element: Element): Term => ({
  code: `trim(text(${checked(flow, element).code})) in ['', '[]', '{}']`,
  rank: 4,
});
const filterKinds = ['expression', 'regex', 'wildcard', 'message-property', 'not', 'and', 'or', 'message'];

export const filters: Processors = {
  ...Object.fromEntries(filterKinds.map((kind) => [`${kind}-filter`, filter])),
  filter,
  'idempotent-message-filter': withoutRepeats,
  'validation:is-false': validator(isTrue),
  'validation:is-true': validator((flow, element) => not(isTrue(flow, element))),
  'validation:is-null': validator((flow, element) => binary(checked(flow, element), '!=', { code: 'null' })),
  'validation:is-not-null': validator((flow, element) => binary(checked(flow, element), '==', { code: 'null' })),
  'validation:is-not-empty': validator(isEmpty),
  'validation:is-empty': validator((flow, element) => not(isEmpty(flow, element))),
  'validation:matches-regex': validator((flow, element) =>
    not(
      matching(
        checked(flow, element),
        (element.get('caseSensitive') === 'false' ? '(?i)' : '') + element.required('regex'),
        true,
      ),
    ),
  ),
  // A run that succeeds is acknowledged.
  'amqp:acknowledge-message': () => [],
  'amqp:reject-message': (flow, element) => [
    flow.fail({ error: 'REJECTED', redeliver: element.is('requeue') ? undefined : false }),
  ],
  'test:component': (flow, element) => {
    if (!element.is('throwException')) throw new Untranslatable();
    return [
      raise(flow, element.get('exceptionToThrow') ?? 'FunctionalTestException', textOf(flow, element, 'exceptionText')),
    ];
  },
};
