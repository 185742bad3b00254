import { statusMatcher } from '../../language/flow/handler.ts';
import type { Step } from '../../language/flow/step.ts';
import { caseless } from '../../language/values/objects.ts';
import { Bytes, toText, type Value, type ValueObject } from '../../language/values/value.ts';
import { decodeBody } from '../codecs/decode.ts';
import { noBytes } from '../codecs/encode.ts';
import { mediaTypeOf } from '../codecs/media-type.ts';
import { soapFault } from '../codecs/soap.ts';
import { describeCall, type Call } from '../connectors/http/call.ts';
import { anyOriginClient, type HttpClient } from '../connectors/http/client.ts';
import type { CompileContext, Compiled } from '../engine/context.ts';
import { downstreamFailure, messageOf } from '../engine/failure.ts';
import { andThen, attempt, type MaybePromise } from '../engine/maybe-promise.ts';
import type { Answer } from '../engine/observer.ts';
import { FailedResult, type CompileWork, type Work } from '../engine/step-work.ts';
import { compileRequest, type Endpoint, type SentCall } from './http-request.ts';

export const compile: CompileWork<'http'> = async (fields, context, step) => {
  const { connector, output } = fields;
  if (output !== undefined) return (await import('../enactor/call.ts')).compile(fields, context, step);
  const client = connector === undefined ? anyOriginClient() : await context.generation.connector('http', connector);
  return compileCall(fields, context, step, client);
};

export function compileCall(
  fields: NonNullable<Step['http']>,
  context: CompileContext,
  step: Step,
  client: HttpClient,
  endpointOf?: Compiled<Endpoint>,
): Work {
  const requestOf = compileRequest(fields, client, context, endpointOf);
  const exchange = context.io<SentCall>(step, (sent, frame) => client.send(sent.call, frame.cancellation));
  const isAccepted = statusMatcher(fields.accept ?? []);
  const codec = { csv: fields.csv };

  function conclude(call: Call, answer: Answer): MaybePromise<ValueObject | FailedResult> {
    const { status = 200, headers = {}, body: bytes = noBytes } = answer;
    const judge = (body: Value) => {
      const result = { status, headers: caseless(headers), body, bytes };
      const fault = mediaTypeOf(bytes.contentType).format === 'xml' ? soapFault(body) : undefined;
      if (status < 400 ? fault === undefined : isAccepted(status)) return result;
      const said = fault === undefined ? excerpt(body) : ` with the SOAP fault ${fault}`;
      const failure = downstreamFailure('status', `${describeCall(call)} answered ${status}${said}`, {
        answered: status,
      });
      return new FailedResult(result, failure);
    };
    return attempt(
      () => decodeBody(bytes, codec),
      judge,
      (error) => {
        // A proxy's error page often comes under the wrong content type, and its status is what matters.
        if (status >= 300) return judge(bytes.data.toString());
        throw downstreamFailure('params', `The answer of ${describeCall(call)} cannot be read. ${messageOf(error)}`);
      },
    );
  }

  return (frame) =>
    andThen(requestOf(frame), (sent) => andThen(exchange(sent, frame), (answer) => conclude(sent.call, answer)));
}

/** A long body is left out, not cut: masking finds a secret only when it is whole. */
function excerpt(body: Value): string {
  const text = body instanceof Bytes ? '' : toText(body).trim();
  return text !== '' && text.length <= 500 ? `: ${text}` : '.';
}
