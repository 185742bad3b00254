import { isStep } from '../../../language/flow/parts.ts';
import { isSecretName } from '../../../language/flow/secret-name.ts';
import type { Step } from '../../../language/flow/step.ts';
import { objectOf } from '../../../language/values/objects.ts';
import { isList, isObject, type Bytes, type Value, type ValueObject } from '../../../language/values/value.ts';
import { mediaTypeOf } from '../../codecs/media-type.ts';
import type { Outcome } from '../../engine/run-flow.ts';
import { maskText } from '../../engine/secrets.ts';
import { readLike } from '../../testing/bodies.ts';
import { masked, type Masker } from '../masking.ts';
import type { Exchange, RunTrace } from '../trace.ts';
import type { History } from './history.ts';
import { fromPairs, repeatedRequest } from './requests.ts';
import { present } from './values.ts';

/** Headers that a test works out for itself, or that say only how the bytes travelled. */
const transportHeaders =
  /^(host|date|connection|keep-alive|user-agent|server|transfer-encoding|accept(-.+)?|sec-.+|content-(type|length|encoding))$/;

/** What a test of a run must say. A test also runs the start-up flows, and the flows that take what the run publishes. */
export class TestDraft {
  /** The I/O of each step that needs a mock, in order. */
  readonly mocked = new Map<Step, Exchange[]>();
  readonly #trace: RunTrace;
  readonly #outcome: Outcome;
  readonly #maskers: readonly Masker[];

  constructor(trace: RunTrace, history: History) {
    if (!trace.outcome) throw new Error(`${trace.name} has not ended yet.`);
    this.#trace = trace;
    this.#outcome = trace.outcome;
    const traces = new Set([...history.traces.filter(isStartup), trace]);
    for (const each of traces) for (const next of history.consumersOf(each.moments)) traces.add(next);
    this.#maskers = [...traces].map((each) => history.maskerOf(each));
    for (const { part, exchanges } of [...traces].flatMap(({ moments }) => moments)) {
      if (isStep(part) && exchanges) this.mocked.set(part, [...(this.mocked.get(part) ?? []), ...exchanges]);
    }
    for (const [step, exchanges] of this.mocked) {
      // A test has queues of its own.
      if (step.publish && !step.publish.reply && !exchanges.some(({ failure }) => failure)) this.mocked.delete(step);
    }
  }

  get title(): string {
    const { failure, reply, frame } = this.#outcome;
    const { name } = this.#trace.frame.flow;
    if (failure) return `${name} fails with ${frame.run.mask(failure.facts.code)}`;
    return frame.run.request.method === null ? `${name} succeeds` : `${name} answers ${reply.status}`;
  }

  /** `ids` names each step that is mocked. */
  async test(ids: ReadonlyMap<Step, string>): Promise<ValueObject> {
    const { frame, time } = this.#trace;
    const { reply, failure } = this.#outcome;
    const byId = Map.groupBy(this.mocked, ([step]) => ids.get(step) ?? '');
    const each = async (
      write: (exchange: Exchange) => Promise<Value>,
      isWanted: (step: Step) => boolean = () => true,
    ) => {
      const lists = [...byId].map(async ([id, steps]) => {
        const exchanges = steps.flatMap(([step, own]) => (isWanted(step) ? own : []));
        return [id, await Promise.all(exchanges.map(write))] as const;
      });
      return present(objectOf(await Promise.all(lists)));
    };
    const sent = async ({ sent: { method, path, query, body } }: Exchange) =>
      present({ method, path, query, body: await bodyOf(body) });
    const expect = {
      status: reply.status,
      error: failure?.facts.code,
      body: await bodyOf(reply.body),
      sent: await each(sent, ({ http }) => http !== undefined),
    };
    const parts = present({ request: await this.#request(), mocks: await each(mockOf), expect: present(expect) });
    const hidden = masked(parts, standingIn(this.#maskers, new Set(namedSecrets(parts)))) as ValueObject;
    return { flow: frame.flow.name, now: new Date(time).toISOString(), ...hidden };
  }

  async #request(): Promise<ValueObject> {
    const { flow, run } = this.#trace.frame;
    const {
      headers,
      query,
      path,
      method,
      auth,
      body: _,
      contentType: __,
      ...message
    } = repeatedRequest(run.request) ?? {};
    return present({
      method: flow.model.trigger?.http?.method === 'ANY' ? method : undefined,
      path: fromPairs(path),
      query: fromPairs(query),
      auth: auth && present({ user: auth.user, claims: auth.claims }),
      ...message,
      ...(await contentOf(fromPairs(headers), run.request.bytes)),
    });
  }
}

function isStartup({ frame: { flow, run } }: RunTrace): boolean {
  return Boolean(flow.model.trigger?.startup && run.request.isUnprompted);
}

async function mockOf({ answer, failure }: Exchange): Promise<Value> {
  if (!answer) {
    // With no failure either, it was cancelled or is still under way.
    const kind = failure?.facts.kind ?? 'timeout';
    return { fail: ['timeout', 'constraint', 'sql'].includes(kind) ? kind : 'connection' };
  }
  const { status, headers = {}, body, rows, count } = answer;
  const content = await contentOf(headers, body);
  return present({ status, ...content, rows, count: count === rows?.length ? undefined : count }, true);
}

async function contentOf(headers: ValueObject, bytes: Bytes | undefined): Promise<ValueObject> {
  const body = await bodyOf(bytes);
  const isImplied = typeof body === 'object' && mediaTypeOf(bytes?.contentType).type === 'application/json';
  const kept = Object.entries(headers).filter(([name]) => !transportHeaders.test(name));
  return present({
    headers: objectOf(kept),
    contentType: body === null || isImplied ? null : bytes?.contentType,
    body,
  });
}

/** JSON is written as data. Anything else stays the text that it was. */
async function bodyOf(bytes: Bytes | undefined): Promise<Value> {
  if (!bytes?.data.length) return null;
  const value = mediaTypeOf(bytes.contentType).format === 'json' ? await readLike(undefined, bytes) : null;
  return isList(value) || isObject(value) ? value : readLike('', bytes);
}

/** A test is shared with the team, so a field such as `password` counts as a secret whether or not a param says so. */
function namedSecrets(value: Value): string[] {
  if (!isList(value) && !isObject(value)) return [];
  return Object.entries(value).flatMap(([name, field]) =>
    typeof field === 'string' && isSecretName(name) ? field : namedSecrets(field),
  );
}

/** A secret becomes a made-up one of the same shape, which still passes its param's checks. */
function standingIn(maskers: readonly Masker[], named: ReadonlySet<string>): Masker {
  return {
    mask(text) {
      const hidden = maskers.reduce((rest, masker) => masker.mask(rest), text);
      if (hidden !== maskText && !named.has(text)) return hidden;
      return text
        .replace(/\d/g, '1')
        .replace(/\p{Lu}/gu, 'X')
        .replace(/[^\s\dX@._*-]/gu, 'x');
    },
  };
}
