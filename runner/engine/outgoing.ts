import type { OutgoingFields } from '../../language/flow/common.ts';
import { isSecretName } from '../../language/flow/secret-name.ts';
import type { Template } from '../../language/flow/template.ts';
import { escapeFor } from '../../language/formats/escape.ts';
import { isList, toText, type Bytes, type Value } from '../../language/values/value.ts';
import { encodeBody } from '../codecs/encode.ts';
import type { CodecOptions } from '../codecs/options.ts';
import type { CompileContext, Compiled } from './context.ts';
import { internalFailure } from './failure.ts';
import type { Frame } from './frame.ts';
import type { MaybePromise } from './maybe-promise.ts';

export type Headers = Record<string, string | string[]>;

/** What a response, an HTTP call or a message holds, before its body is encoded. */
export interface Content {
  /** Without Content-Type, which is in `codec`. */
  readonly headers: Headers;
  /** Null is no body. */
  readonly body: Value;
  readonly codec: CodecOptions;
}

export function compileOutgoing(fields: OutgoingFields, context: CompileContext): Compiled<Content> {
  const { csv, xml } = fields;
  const isContentType = ({ name }: { name: string }) => name.toLowerCase() === 'content-type';
  const typeTemplate = fields.contentType ?? fields.headers?.find(isContentType)?.value;
  const contentTypeOf = typeTemplate && context.value(typeTemplate);
  const bodyOf = compileBody(fields.body, context);
  const headerFields = (fields.headers ?? [])
    .filter((entry) => !isContentType(entry))
    .map(({ name, value }) => ({ name, evaluate: (isSecretName(name) ? context.secret : context).value(value) }));

  return (frame) => {
    const contentType = (contentTypeOf && headerText('Content-Type', contentTypeOf(frame))) || undefined;
    const headers: Headers = {};
    for (const { name, evaluate } of headerFields) {
      const value = evaluate(frame);
      if (value !== null)
        headers[name] = isList(value) ? value.map((each) => headerText(name, each)) : headerText(name, value);
    }
    return { headers, body: bodyOf(frame, contentType), codec: { contentType, csv, xml } };
  };
}

export function encodeContent({ body, codec }: Content): MaybePromise<Bytes | undefined> {
  return body === null ? undefined : encodeBody(body, codec);
}

export function headerText(name: string, value: Value): string {
  const text = toText(value);
  if (/[^\t\P{Cc}]/u.test(text))
    throw internalFailure(`The header ${name} cannot hold a line break or control character.`);
  return text;
}

function compileBody(
  body: Template | undefined,
  context: CompileContext,
): (frame: Frame, contentType: string | undefined) => Value {
  if (!body) return () => null;
  if (body.kind !== 'text') return context.value(body);
  // The content type may be an expression, but it seldom changes from one run to the next.
  let compiledFor: string | undefined;
  let write = context.text(body);
  return (frame, contentType) => {
    if (contentType !== compiledFor) {
      write = context.text(body, contentType === undefined ? undefined : escapeFor(contentType));
      compiledFor = contentType;
    }
    return write(frame);
  };
}
