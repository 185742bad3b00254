import { parseFile } from '../../../language/project/parsed-file.ts';
import { parseYaml } from '../../../language/source/parse-yaml.ts';
import { isBlank } from '../../../language/source/yaml-tree.ts';
import { indented } from '../../../language/source/yaml-write.ts';
import { objectOf } from '../../../language/values/objects.ts';
import { toText, type ValueObject } from '../../../language/values/value.ts';
import { positionOf } from '../../engine/place.ts';
import type { FlowRequest } from '../../engine/request.ts';
import type { Pairs } from '../../testing/bodies.ts';
import type { TestRequest } from '../../testing/requests.ts';

const heading = ['tests:', '  sent:', '    flow: any', '    request:'];

/** Reads what the user has written for Send Request, by the rules of a flow test's `request`. */
export function writtenRequest(text: string): TestRequest {
  const { root, problems } = parseYaml(text);
  if (problems.length === 0 && isBlank(root)) return undefined;
  const whole = [...heading, ...indented(text.split(/\r?\n/), 6)].join('\n');
  const file = parseFile('test', { path: 'request', text: whole });
  const problem = [...file.document.problems, ...file.problems].find(({ code }) => code !== 'leading-zero');
  if (!problem) return file.model?.tests?.[0]?.value.request;
  const line = Math.max(1, positionOf(file, problem).line - heading.length);
  throw new Error(`Line ${line} of the request: ${problem.message}`);
}

/** What a run was sent, byte for byte. */
export function repeatedRequest(request: FlowRequest): TestRequest {
  const { bytes, headers, query, captures, method, auth, message, stream, isUnprompted } = request;
  if (stream) throw new Error('The body of that run was streamed, so it was not kept.');
  if (isUnprompted) return undefined;
  const textOf = (field: string) => toText(message?.[field] ?? null) || undefined;
  return {
    body: bytes,
    contentType: bytes.contentType,
    headers: pairsOf(headers),
    query: pairsOf(query),
    path: pairsOf(captures as ValueObject),
    method: method ?? undefined,
    auth,
    correlationId: textOf('correlationId'),
    replyTo: textOf('replyTo'),
    fileName: textOf('fileName'),
  };
}

function pairsOf(object: ValueObject): Pairs {
  return Object.entries(object).map(([name, value]) => ({ name, value }));
}

export function fromPairs(pairs: Pairs = []): ValueObject {
  return objectOf(pairs.map(({ name, value }) => [name, value]));
}
