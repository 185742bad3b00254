import { namedType, objectType, unknownType, type Type } from '../../expression/types.ts';
import { failureKinds } from '../../flow/handler.ts';

interface Member {
  readonly type: string;
  readonly description: string;
}
export type Members = Readonly<Record<string, Member>>;

interface BuiltIn {
  readonly description: string;
  readonly type: Type;
  /** All of its fields, where they are fixed. */
  readonly members?: Members;
}

const types = new WeakMap<Members, Type>();

export function typeOfMembers(members: Members): Type {
  if (!types.has(members)) {
    const fields = Object.entries(members).map(([name, { type }]) => [name, namedType(type)]);
    types.set(members, objectType(Object.fromEntries(fields)));
  }
  return types.get(members)!;
}

function fixed(description: string, fields: Record<string, [type: string, description: string]>): BuiltIn {
  const members = Object.fromEntries(
    Object.entries(fields).map(([name, [type, text]]) => [name, { type, description: text }]),
  );
  return { description, members, type: typeOfMembers(members) };
}

export const builtInVariables: ReadonlyMap<string, BuiltIn> = new Map(
  Object.entries({
    request: fixed('The request or message that started the run.', {
      body: ['any', 'The body, read by its content type.'],
      bytes: ['bytes', 'The body as it was received.'],
      headers: ['object', 'The headers, in any letter case.'],
      query: ['object', 'The query parameters.'],
      path: ['any', 'The HTTP path.'],
      method: ['text', 'The HTTP method.'],
      receivedAt: ['date', 'When it arrived, in ISO 8601.'],
      auth: ['object', 'Who is calling: `user` and `claims`.'],
      id: ['text', 'The id of the message.'],
      attempt: ['integer', 'Which delivery of the message this is; 1 at first.'],
      lastAttempt: ['boolean', 'Whether a failure now sends the message to the dead-letter queue.'],
      correlationId: ['text', 'What links the message to a request.'],
      key: ['text', 'The routing or partition key of the message.'],
      replyTo: ['text', 'Where the response goes.'],
      fileName: ['text', 'The name of the file that holds the message.'],
    }),
    last: { description: 'The result of the latest step that has one.', type: unknownType },
    retries: { description: 'How often the current step has been retried; 0 at first.', type: namedType('integer') },
    error: fixed('The failure, in `on` handlers, `onError` and the error response.', {
      code: ['text', 'The error code, such as TIMEOUT.'],
      message: ['text', 'What the caller is told.'],
      step: ['any', 'The step that failed.'],
      detail: ['text', 'The logged text.'],
      sent: ['boolean', 'False only if nothing left the runner.'],
      kind: ['text', `One of ${failureKinds.join(', ')}.`],
    }),
    cache: { description: "The runner's cache, which `cache` steps fill.", type: objectType() },
    env: { description: 'Environment variables, with those of `.env`.', type: objectType() },
  } satisfies Record<string, BuiltIn>),
);
