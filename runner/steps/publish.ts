import type { Step } from '../../language/flow/step.ts';
import type { Template } from '../../language/flow/template.ts';
import { FormatError } from '../../language/formats/error.ts';
import { limits } from '../../language/limits.ts';
import { caseless } from '../../language/values/objects.ts';
import { toText, type Bytes, type ValueObject } from '../../language/values/value.ts';
import { decodeBody } from '../codecs/decode.ts';
import { encodeBody, noBytes } from '../codecs/encode.ts';
import type { CodecOptions } from '../codecs/options.ts';
import type { Destination, Message, QueueConnector, Send } from '../connectors/queue/contract.ts';
import { resolveAddress } from '../delivery/address.ts';
import { bytesOf, messageHeaders, ownHeaders, visibleHeaders } from '../delivery/headers.ts';
import { newMessageId } from '../delivery/letters.ts';
import { deliver, vetted, type DeliveryContext } from '../delivery/sends.ts';
import { repliesOf, supplyDelays, warnOfOrphans } from '../delivery/services.ts';
import type { CompileContext, Compiled } from '../engine/context.ts';
import { downstreamFailure, internalFailure } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import { andThen, type MaybePromise } from '../engine/maybe-promise.ts';
import type { Answer, Sent } from '../engine/observer.ts';
import { compileOutgoing } from '../engine/outgoing.ts';
import { FailedResult, type CompileWork, type Work } from '../engine/step-work.ts';

type Fields = NonNullable<Step['publish']>;
type Publishing = Sent & { readonly send: Send };

const noAnswer: Answer = {};

/** Where a step's messages go. */
export interface Route {
  readonly connector: QueueConnector;
  readonly destinationOf: Compiled<Destination>;
  /** Hears of each message first, and may hold it back or refuse it. */
  readonly leaving?: (message: Message) => MaybePromise<void>;
}

export const compile: CompileWork<'publish'> = async (fields, context, step) => {
  if (fields.output !== undefined) return (await import('../enactor/publish.ts')).compile(fields, context, step);
  const connector = await context.generation.connector('queue', fields.connector ?? 'broker');
  return compileSend(fields, context, step, { connector, destinationOf: compileDestination(fields, context) });
};

export async function compileSend(fields: Fields, context: CompileContext, step: Step, route: Route): Promise<Work> {
  const { generation, runtime } = context;
  const { connector, destinationOf, leaving } = route;
  if (fields.delay) await supplyDelays(generation, connector);
  if (fields.topic) await warnOfOrphans(generation, connector);
  const replies = fields.reply ? await repliesOf(generation, connector) : undefined;
  const messageOf = compileMessage(fields, context);
  const delayOf = context.computed(fields, 'delay');
  const contextOf = ({ cancellation }: Frame): DeliveryContext => ({
    cancellation,
    clock: runtime.clock,
    log: runtime.log,
  });

  const store = context.io<Publishing>(step, ({ send }, frame) => {
    if (replies) return replies.ask(send, contextOf(frame)).then(asAnswer);
    if (!frame.transaction) return deliver([send], contextOf(frame), false).then(() => noAnswer);
    frame.transaction.hold(vetted(send));
    return noAnswer;
  });
  const perform: typeof store = leaving
    ? (sent, frame) => andThen(leaving(sent.send.message), () => store(sent, frame))
    : store;

  return (frame) =>
    andThen(messageOf(frame), ({ message, body }) => {
      const delay = delayOf(frame);
      const send = {
        connector,
        to: destinationOf(frame),
        message,
        due: delay ? runtime.clock.now() + delay : undefined,
      };
      const addHeader = (name: string, value: string) => Object.assign(message.headers, { [name]: value });
      return andThen(perform({ send, headers: message.headers, body, addHeader }, frame), (answer) =>
        replies ? resultOf(message.id, answer, fields) : { id: message.id },
      );
    });
}

function compileDestination(fields: Fields, context: CompileContext): Compiled<Destination> {
  const { name: held, options } = resolveAddress(fields, context.generation.project.folder);
  const kind = fields.topic ? 'topic' : 'queue';
  const template = fields.topic ?? fields.queue;
  const nameOf = template ? context.text(template) : () => held ?? '';
  let last: Destination | undefined;
  return (frame) => {
    const name = nameOf(frame);
    if (name === last?.name) return last;
    return (last = { kind, name: checkedName(name, kind), options });
  };
}

export function checkedName(name: string, kind: 'queue' | 'topic'): string {
  const { value: longest } = limits.queueName;
  if (name !== '' && Buffer.byteLength(name) <= longest && !/\p{Cc}/u.test(name)) return name;
  throw internalFailure(`The name of a ${kind} must have 1 to ${longest} bytes, and no control character.`);
}

function compileMessage(
  fields: Fields,
  context: CompileContext,
): Compiled<MaybePromise<{ message: Message; body: Bytes }>> {
  const contentOf = compileOutgoing(fields, context);
  const [keyOf, correlationIdOf, fileNameOf] = [fields.key, fields.correlationId, fields.fileName].map((template) =>
    optionalText(template, context),
  );
  return (frame) => {
    const { headers, body: value, codec } = contentOf(frame);
    return andThen(encodeBody(fields.body ? value : frame.run.request.bytes, codec), (body) => ({
      body,
      message: {
        id: newMessageId(frame.run),
        body: body.data,
        contentType: body.contentType,
        headers: messageHeaders(headers),
        key: keyOf?.(frame),
        correlationId: correlationIdOf?.(frame),
        fileName: fileNameOf?.(frame),
      },
    }));
  };
}

function optionalText(
  template: Template | undefined,
  context: CompileContext,
): Compiled<string | undefined> | undefined {
  const valueOf = template && context.value(template);
  return valueOf && ((frame) => toText(valueOf(frame)) || undefined);
}

export function asAnswer(message: Message): Answer {
  const status = Number(message.headers[ownHeaders.status]) || 200;
  return { status, headers: visibleHeaders(message), body: bytesOf(message) };
}

async function resultOf(id: string, answer: Answer, { csv, xml }: Fields): Promise<ValueObject | FailedResult> {
  const { status = 200, headers = {}, body: bytes = noBytes } = answer;
  const codec: CodecOptions = { ...(csv && { csv }), ...(xml && { xml }) };
  try {
    const result = { id, status, headers: caseless(headers), body: await decodeBody(bytes, codec), bytes };
    if (status < 400) return result;
    return new FailedResult(
      result,
      downstreamFailure('status', `The answer has the status ${status}.`, { answered: status }),
    );
  } catch (error) {
    throw error instanceof FormatError
      ? downstreamFailure('params', `The answer cannot be read: ${error.message}`)
      : error;
  }
}
