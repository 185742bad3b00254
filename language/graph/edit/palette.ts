import { connectorTypes } from '../../flow/connector.ts';
import { handler, handlerActions } from '../../flow/handler.ts';
import { commonStepFields, stepKinds, type StepKindName } from '../../flow/step.ts';
import { triggerKinds } from '../../flow/trigger.ts';
import type { Value, ValueObject } from '../../values/value.ts';
import { triggerLook } from '../flow/flow-looks.ts';
import { setBadge, stepLooks } from '../flow/step-looks.ts';
import type { Path } from '../graph.ts';
import { exampleOf } from './declared.ts';
import type { PaletteItem } from './editing.ts';

/** An entry of the palette, with what it writes. */
export interface Offer extends PaletteItem {
  readonly value: Value;
}

const setOffer = { name: 'set', ...setBadge, title: 'Set', value: { set: { name: 'value' } } };

function stepOffers(): Offer[] {
  const kinds = (Object.keys(stepKinds) as StepKindName[]).filter((kind) => kind !== 'notImported');
  const offers = kinds.map((name): Omit<Offer, 'group'> => {
    const { icon, tone, kind: title } = stepLooks[name];
    const { shape } = stepKinds[name];
    return { name, icon, tone, title, description: shape.description, value: { [name]: exampleOf(shape) } };
  });
  const set = { ...setOffer, description: commonStepFields.set.description };
  return offers.toSpliced(3, 0, set).map((offer) => ({ ...offer, group: 'Steps', inList: true }));
}

function handlerOffers(): Offer[] {
  const looks = {
    retry: { icon: 'sync', tone: 'yellow', kind: 'Retry' },
    set: setBadge,
    steps: { ...stepLooks.steps, kind: 'Run steps' },
    goto: stepLooks.goto,
    stop: stepLooks.stop,
  } as const;
  return handlerActions.map((name) => {
    const { icon, tone, kind: title } = looks[name];
    const shape = handler.fields[name]!;
    const action = name === 'set' ? setOffer.value.set : exampleOf(name === 'steps' ? stepKinds.steps.shape : shape);
    const value: ValueObject = { ...(name === 'retry' ? { on: 'error' } : { when: true }), [name]: action };
    return { name, icon, tone, title, description: shape.description, group: 'Handlers', inList: true, value };
  });
}

const choiceOffer: Offer = {
  name: 'choice',
  icon: 'git-branch',
  tone: 'yellow',
  title: 'Choice',
  description: 'Steps that run when a condition holds.',
  group: 'Choices',
  inList: true,
  value: { when: true, steps: [] },
};

/** What can go in a list. */
export function offersFor(list: Path): Offer[] {
  if (list.at(-1) === 'handlers') return handlerOffers();
  return list.at(-1) === 'choose' ? [choiceOffer] : stepOffers();
}

const triggerTitles: Readonly<Record<string, string>> = { http: 'HTTP', startup: 'Start-up' };

export function flowOffers(): Offer[] {
  return Object.entries(triggerKinds).map(([kind, shape]) => ({
    name: `flows ${kind}`,
    icon: triggerLook(undefined, kind).icon,
    tone: 'green',
    title: `${triggerTitles[kind] ?? kind[0]!.toUpperCase() + kind.slice(1)} flow`,
    description: shape.description,
    group: 'Flows',
    value: { trigger: { [kind]: exampleOf(shape) } },
  }));
}

const categoryIcons = { listener: 'cloud', http: 'globe', sql: 'database', queue: 'inbox' } as const;

export function connectorOffers(): Offer[] {
  return Object.entries(connectorTypes).map(([type, shape]) => ({
    name: `connectors ${type}`,
    icon: categoryIcons[shape.category],
    tone: 'blue',
    title: type,
    description: shape.description,
    group: 'Connectors',
    value: exampleOf(shape),
  }));
}
