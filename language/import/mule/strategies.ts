import { binary, not, textTerm, type Term } from '../bus/code.ts';
import { caughtInside, mayFailAfterWriting, usualRedelivery } from '../bus/common.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { isBookkeeping, variablesIn, type Step } from '../bus/prune.ts';
import { comment, withComment, type YamlFields } from '../yaml.ts';
import { kindOf, type App, type MuleFlow } from './app.ts';
import { conditionOf } from './mel.ts';
import type { Source } from './triggers.ts';

// Exception strategies. One that catches commits and ends the run; any other rolls back.

type QueueSource = Extract<Source, { kind: 'queue' | 'topic' }>;

export function isStrategy({ name }: Element): boolean {
  return name.endsWith('exception-strategy');
}

/** The kinds of step that may hand the message to someone. */
const handingOn = ['publish', 'http', 'sql', 'call', 'notImported', 'split', 'fanOut'];

const catches = ({ name }: Element) => name === 'catch-exception-strategy';

/** The strategies of a flow or scope, in the order in which they are tried. */
export function strategiesOf(app: App, owner: Element): Element[] {
  const usual = () => app.globals.find((each) => kindOf(each) === 'configuration')?.get('defaultExceptionStrategy-ref');
  const expanded = (strategy: Element, depth: number): Element[] => {
    const named = depth < 4 ? app.find(strategy.get('ref')) : undefined;
    if (named) return expanded(named, depth + 1);
    return strategy.name === 'choice-exception-strategy'
      ? strategy.parts.flatMap((each) => expanded(each, depth + 1))
      : [strategy];
  };
  const first = owner.parts.find(isStrategy) ?? (owner.name === 'flow' ? app.find(usual()) : undefined);
  return first ? expanded(first, 0) : [];
}

export interface Guarded {
  readonly steps: Step[];
  readonly onError: Step[];
  /** For a queue's trigger. */
  readonly delivery?: YamlFields;
}

/** The steps of a flow that have just been translated, with its strategies around them. */
export function guarded(flow: MuleFlow, steps: Step[], strategies: readonly Element[], source?: Source): Guarded {
  const queue = source && 'policy' in source ? source : undefined;
  const delivery = queue && new Delivery(flow, queue, strategies);
  const mayBeTransacted = source?.kind !== 'http' && source?.kind !== 'schedule';
  const isInside = mayBeTransacted && strategies.some(catches) && mayFailAfterWriting(steps);
  const translated = (failure: string, tried: readonly Element[]) => {
    flow.toFailure();
    flow.failure = failure;
    const choices = tried.map((strategy) => ({
      when: failure !== 'error' && strategy === tried.at(-1) ? undefined : conditionFor(flow, strategy),
      steps: () =>
        isInside && failure === 'error' && catches(strategy) ? [] : strategySteps(flow, strategy, delivery),
    }));
    const result = flow.choose(choices);
    // A run that gets to the end of these has failed.
    flow.slots = undefined;
    return result;
  };
  const catcher = strategies.find(catches);
  if (queue && catcher && hasKind(steps, ['split', 'fanOut', 'call']))
    flow.app.note(
      catcher,
      'A `split`, `fanOut` or `call` that fails is undone whole. The original commits what it had sent or stored.',
    );
  let main = steps;
  if (isInside) {
    const recovery = translated(flow.app.shadow('failure'), strategies.filter(catches));
    flow.failure = 'error';
    main = caughtInside(flow, steps, recovery, caughtWhen(flow, strategies));
  }
  flow.isTransacted = false;
  const onError = strategies.length > 0 ? translated('error', strategies) : [];
  flow.failure = undefined;
  flow.toExit();
  return { steps: main, onError, ...(delivery && { delivery: delivery.fields }) };
}

function conditionFor(flow: MuleFlow, strategy: Element): Term | undefined {
  const when = strategy.get('when');
  try {
    return when === undefined ? undefined : conditionOf(flow, strategy, when);
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    // The strategy becomes a `notImported` step, which this condition leads to.
    return binary({ code: `${flow.failure}.code` }, '==', textTerm('NOT_IMPORTED'));
  }
}

/** The condition on which the first strategy that matches is one that catches. */
function caughtWhen(flow: MuleFlow, strategies: readonly Element[]): string | undefined {
  const { code } = strategies.reduceRight<Term>(
    (otherwise, strategy) => {
      const when = conditionFor(flow, strategy);
      const outcome = { code: String(catches(strategy)) };
      if (!when || when.code === 'true' || otherwise.code === outcome.code) return outcome;
      if (catches(strategy)) return otherwise.code === 'false' ? when : binary(when, '||', otherwise);
      return otherwise.code === 'true' ? not(when) : binary(not(when), '&&', otherwise);
    },
    { code: 'false' },
  );
  return code === 'true' ? undefined : code;
}

function strategySteps(flow: MuleFlow, strategy: Element, delivery: Delivery | undefined): Step[] {
  if (kindOf(strategy) === 'apikit:mapping-exception-strategy') {
    flow.app.note(
      strategy.settle(),
      "APIkit's mappings are left out: Millrace answers 404, 405 and 400 in its own words.",
    );
    return [];
  }
  return flow.translate(strategy, () => {
    if (!/^(?:catch|rollback|default)-/.test(strategy.name)) throw new Untranslatable();
    const when = strategy.get('when');
    if (when !== undefined) conditionOf(flow, strategy, when);
    const steps = flow.process(strategy.parts.filter(({ name }) => !/^on-redelivery|-transaction$/.test(name)));
    if (!catches(strategy)) return [...steps, ...(delivery?.lastSteps(strategy) ?? [])];
    if (!flow.slots) return steps;
    const remark = delivery && 'As in the original, a failure that is caught consumes the message.';
    return [...steps, withComment(flow.stop(), remark)];
  });
}

/** How often a message runs, and where it goes after that. */
class Delivery {
  readonly #flow: MuleFlow;
  readonly #source: QueueSource;
  readonly #rollbacks: readonly Element[];
  readonly #count: number | undefined;
  readonly #hasCatchAll: boolean;
  #deadLetter: string | undefined;

  constructor(flow: MuleFlow, source: QueueSource, strategies: readonly Element[]) {
    this.#flow = flow;
    this.#source = source;
    this.#rollbacks = strategies.filter((strategy) => !catches(strategy));
    this.#hasCatchAll =
      strategies.some((each) => catches(each) && each.get('when') === undefined) && this.#rollbacks.length === 0;
    const own = this.#rollbacks.map((strategy) => this.#attempts(strategy)).filter((count) => count !== undefined);
    const counts = [...source.policy.counts, ...(own.length > 0 ? [Math.max(...own)] : [])].filter(
      (count) => count >= 0,
    );
    this.#count = counts.length > 0 ? Math.min(...counts) : undefined;
  }

  get fields(): YamlFields {
    const { policy, endpoint } = this.#source;
    const count = this.#count;
    const isSet = count !== undefined || Object.keys(policy.waits).length > 0;
    const isTransacted = /BEGIN/.test(endpoint.transactionAction ?? '');
    let remark: string | undefined;
    if (!isTransacted && this.#rollbacks.length === 0 && !this.#hasCatchAll)
      remark = 'The original has no transaction here, so it drops a message that fails.';
    else if (count === undefined && !this.#hasCatchAll)
      remark = 'The original sets no limit of its own on redeliveries.';
    const instead = isSet
      ? 'Here it is redelivered as below, and then goes to the dead-letter queue.'
      : usualRedelivery;
    return {
      [comment]: remark && this.#flow.app.note(endpoint.element, `${remark} ${instead}`),
      redelivery: isSet ? { count: count ?? 8, ...policy.waits } : undefined,
      deadLetter: this.#deadLetter,
    };
  }

  /** What a strategy that rolls back does when the redeliveries are used up. */
  lastSteps(strategy: Element): Step[] {
    const flow = this.#flow;
    const own = this.#attempts(strategy);
    const isEarly = own !== undefined && own >= 0 && own < this.#count!;
    const exceeded = strategy.child('on-redelivery-attempts-exceeded');
    if (!flow.slots || (!exceeded && !isEarly)) return [];
    const last = () => {
      // Mule gives these the message as it arrived.
      const fresh = flow.receive({ ...flow.first });
      const steps = flow.process(exceeded?.parts ?? []);
      const others = steps.filter((step) => !step.log && !isBookkeeping(step));
      const queue = others.length === 1 && this.#rollbacks.length === 1 ? this.#plainQueue(others[0]!) : undefined;
      if (queue) {
        this.#deadLetter = queue;
        return [fresh, ...steps.filter((step) => step !== others[0])];
      }
      if (!flow.slots) return [fresh, ...steps];
      if (hasKind(steps, handingOn)) return [fresh, ...steps, flow.stop()];
      const remark = flow.app.note(
        exceeded ?? strategy,
        'The original drops the message here. It goes to the dead-letter queue instead.',
      );
      const end = flow.fail({ error: '${error.code}', message: '${error.message}', redeliver: false });
      return [fresh, ...steps, withComment(end, remark)];
    };
    const when = isEarly
      ? binary({ code: 'request.attempt' }, '>', { code: String(own) })
      : { code: 'request.lastAttempt' };
    return flow.choose([{ when, steps: last }]);
  }

  #attempts(strategy: Element): number | undefined {
    return this.#flow.app.number(strategy, 'maxRedeliveryAttempts');
  }

  /** The queue, if the step only sends the message as it came, to the broker that it came from. */
  #plainQueue({ publish, when }: Step): string | undefined {
    const { queue, connector, ...rest } = (publish ?? {}) as YamlFields;
    const { fields } = this.#source;
    const isPlain =
      !when && connector === fields.connector && Object.values(rest).every((value) => value === undefined);
    const isFixed =
      typeof queue === 'string' &&
      variablesIn(queue).every((name) => Object.hasOwn(this.#flow.app.draft.constants, name));
    return isPlain && isFixed && queue !== fields.name ? queue : undefined;
  }
}

function hasKind(steps: readonly Step[], kinds: readonly string[]): boolean {
  return steps.some((step) => kinds.some((kind) => kind in step) || hasKind(step.steps ?? step.choose ?? [], kinds));
}
