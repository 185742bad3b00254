import { connectorTypes } from '../../language/flow/connector.ts';
import type { FlowTest } from '../../language/flow/flow-test.ts';
import { nodeOf, spanOf, type Entry } from '../../language/flow/model.ts';
import { formatDuration } from '../../language/flow/quantities.ts';
import { entryOf, type YamlNode } from '../../language/source/yaml-tree.ts';
import { caseless, fieldOf, objectOf } from '../../language/values/objects.ts';
import { Bytes, type Value, type ValueObject } from '../../language/values/value.ts';
import { messageOf } from '../engine/failure.ts';
import type { Generation } from '../engine/generation.ts';
import type { Sent } from '../engine/observer.ts';
import type { Outcome } from '../engine/run-flow.ts';
import { asWireText, readLike, wireFields } from './bodies.ts';
import { aligned, firstDifference, namedParts, type Path } from './difference.ts';
import type { Recording } from './recording.ts';
import type { TestFailure } from './result.ts';

type Expect = NonNullable<FlowTest['expect']>;
type ExpectedSend = NonNullable<Expect['sent']>[number]['value'][number];

export interface Observations {
  readonly generation: Generation;
  readonly recording: Recording;
  readonly outcome: Outcome | undefined;
  readonly elapsed: number;
}

/** One expectation, by its path under `expect`, beside what happened. */
type Comparison = readonly [path: Path, expected: Value, actual: Value];

const ofRun = ['status', 'error', 'body', 'bodyIncludes', 'headers', 'variables'] as const;

export async function unmetExpectations(expect: Expect, seen: Observations): Promise<TestFailure[]> {
  const needingRun = ofRun.find((field) => expect[field] !== undefined);
  if (needingRun && !seen.outcome) {
    const message = `The flow did not run, so it has no \`${needingRun}\`.`;
    return [{ message, file: expect.$file, span: spanOf(expect, needingRun) }];
  }
  const comparisons = [
    ...(seen.outcome ? await Array.fromAsync(compareRun(expect, seen.outcome)) : []),
    ...(await Array.fromAsync(compareEffects(expect, seen))),
  ];
  return comparisons.flatMap(([path, expected, actual]) => {
    const inner = firstDifference(expected, actual);
    if (!inner) return [];
    const whole = [...path, ...inner];
    const name = whole.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('');
    const span = nodeAt(nodeOf(expect, String(whole[0])), whole.slice(1)) ?? expect.$node;
    const sides = { expected: shown(expected, actual), actual: shown(aligned(expected, actual), expected) };
    return { message: `${name.slice(1)} is not as expected.`, file: expect.$file, span, ...sides };
  });
}

async function* compareRun(expect: Expect, { reply, failure, frame }: Outcome): AsyncGenerator<Comparison> {
  const { status, error, body, bodyIncludes, headers, variables = [] } = expect;
  if (status !== undefined) yield [['status'], status, reply.status];
  if (error !== undefined) yield [['error'], error, failure?.facts.code ?? null];
  if (body !== undefined) yield [['body'], body, await readLike(body, reply.body)];
  if (bodyIncludes !== undefined) {
    const actual = await readLike(bodyIncludes, reply.body);
    const hasText = typeof bodyIncludes === 'string' && String(actual).includes(bodyIncludes);
    if (!hasText) yield [['bodyIncludes'], bodyIncludes, namedParts(bodyIncludes, actual)];
  }
  if (headers) yield [['headers'], wireFields(headers), namedHeaders(headers, reply.headers, reply.body)];
  for (const { name, value } of variables) {
    yield [['variables', name], value, frame.variable(name) ?? frame.parent?.variable(name) ?? null];
  }
}

async function* compareEffects(
  expect: Expect,
  { generation, recording, elapsed }: Observations,
): AsyncGenerator<Comparison> {
  for (const { name, value } of expect.calls ?? []) yield [['calls', name], value, recording.callsOf(name)];
  for (const { name, value } of expect.sent ?? []) {
    const attempts = recording.sent.get(name) ?? [];
    const actual = await Promise.all(attempts.map((sent, index) => sentParts(value[index] ?? value.at(-1), sent)));
    yield [['sent', name], value.map(expectedParts), actual];
  }
  for (const { name, value } of expect.queues ?? []) {
    const bodies = await bodiesOn(name, generation);
    yield [['queues', name], value, await Promise.all(bodies.map((body, index) => readLike(value[index], body)))];
  }
  if (expect.sql) yield [['sql', 'rows'], expect.sql.rows, await rowsOf(expect.sql, generation)];
  if (expect.elapsed !== undefined) yield [['elapsed'], formatDuration(expect.elapsed), formatDuration(elapsed)];
}

function namedHeaders(named: readonly Entry<Value>[], headers: ValueObject = {}, body?: Bytes): ValueObject {
  const lowerCased = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value] as const);
  const all = caseless(objectOf([['content-type', body?.contentType ?? null], ...lowerCased]));
  return objectOf(named.map(({ name }) => [name, asWireText(fieldOf(all, name))]));
}

function expectedParts({ method, path, query, headers, body }: ExpectedSend): ValueObject {
  return written({ method, path, query: query && wireFields(query), headers: headers && wireFields(headers), body });
}

async function sentParts(named: ExpectedSend | undefined, sent: Sent): Promise<ValueObject> {
  if (!named) return written({ method: sent.method, path: sent.path, body: await readLike(null, sent.body) });
  const { method, path, query, headers, body } = named;
  return written({
    method: method && (sent.method ?? null),
    path: path && (sent.path ?? null),
    query: query && objectOf(query.map(({ name }) => [name, asWireText(fieldOf(sent.query ?? null, name))])),
    headers: headers && namedHeaders(headers, sent.headers, sent.body),
    body: body === undefined ? undefined : await readLike(body, sent.body),
  });
}

function written(parts: Readonly<Record<string, Value | undefined>>): ValueObject {
  return objectOf(
    Object.entries(parts).flatMap(([key, value]) => (value === undefined ? [] : [[key, value] as const])),
  );
}

async function bodiesOn(queue: string, generation: Generation): Promise<Bytes[]> {
  const bodies: Bytes[] = [];
  for (const [name, { type }] of generation.project.connectors) {
    if (connectorTypes[type].category !== 'queue') continue;
    const messages = await (await generation.connector('queue', name)).browse?.(queue, Number.MAX_SAFE_INTEGER);
    for (const { body, contentType } of messages ?? []) bodies.push(new Bytes(Buffer.from(body), contentType));
  }
  return bodies;
}

async function rowsOf({ connector, query }: NonNullable<Expect['sql']>, generation: Generation): Promise<Value> {
  try {
    const database = await generation.connector('sql', connector);
    return (await database.query([query], { cancellation: generation.cancellation, suspended: [] })).rows;
  } catch (error) {
    return `The query failed: ${messageOf(error)}`;
  }
}

/** The deepest node along the path that the test has written. */
function nodeAt(node: YamlNode | undefined, [key, ...rest]: Path): YamlNode | undefined {
  if (!node || key === undefined) return node;
  // One item may stand for a list of one.
  if (node.kind === 'map' && key === 0) return nodeAt(node, rest);
  return nodeAt(node.kind === 'list' ? node.items[Number(key)] : entryOf(node, String(key))?.value, rest) ?? node;
}

/** Text beside text is shown as it is, unless that would hide the difference. */
function shown(value: Value, other: Value): string {
  const isPlain = typeof value === 'string' && typeof other === 'string';
  return isPlain && value.replace(/\s/g, '') !== other.replace(/\s/g, '') ? value : JSON.stringify(value, null, 2);
}
