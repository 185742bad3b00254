import { binary, call, field, textIn, textTerm, tight, type Term } from '../bus/code.ts';
import type { Element } from '../bus/element.ts';
import { environmentNameFrom } from '../names.ts';
import type { MuleFlow } from './app.ts';

/** Java's methods that are one of our functions: its name, what it gives, and how many arguments the method takes. */
const functions = new Map<string, [string, Term['type'], ...number[]]>([
  ['toString', ['text', 'text', 0]],
  ['toUpperCase', ['upper', 'text', 0]],
  ['toLowerCase', ['lower', 'text', 0]],
  ['trim', ['trim', 'text', 0]],
  ['size', ['length', 'number', 0]],
  ['length', ['length', 'number', 0]],
  ['contains', ['contains', 'boolean', 1]],
  ['startsWith', ['startsWith', 'boolean', 1]],
  ['endsWith', ['endsWith', 'boolean', 1]],
  ['indexOf', ['indexOf', 'number', 1]],
  ['substring', ['substring', 'text', 1, 2]],
  ['replace', ['replace', 'text', 2]],
  ['concat', ['concat', 'text', 1]],
]);

export function methodCall(subject: Term, name: string, args: Term[]): Term | undefined {
  const [ours, type, ...counts] = functions.get(name) ?? ['', undefined, -1];
  // Text is sent as its bytes in UTF-8.
  if (name === 'getBytes' && args.length === 0) return subject;
  if (name === 'toString' && subject.type === 'text') return subject;
  if (ours && counts.includes(args.length)) return call(ours, type, subject, ...args);
  const [first] = args;
  if (!first) return name === 'isEmpty' ? binary(call('length', 'number', subject), '==', { code: '0' }) : undefined;
  const text = textIn(first.code) ?? '';
  if (args.length > 1) return undefined;
  if (name === 'equals') return binary(subject, '==', first);
  if (name === 'equalsIgnoreCase') return binary(call('lower', 'text', subject), '==', call('lower', 'text', first));
  if (name === 'get') return text ? field(subject, text) : { code: `${tight(subject)}[${first.code}]` };
  if (name === 'containsKey') return call('contains', 'boolean', call('keys', undefined, subject), first);
  if (name === 'split' && /^[\w,;:/@ -]+$/.test(text)) return call('split', undefined, subject, first);
  // Only the letters that Java and Luxon read alike.
  const isDateFormat = subject.code === 'now()' && /^(?:[yMdHhms\W]|SSS|'T')+$/.test(text);
  return name === 'format' && isDateFormat ? call('formatDate', 'text', subject, first) : undefined;
}

const requestFields = new Map([
  ['http.query.params', 'request.query'],
  ['http.method', 'request.method'],
  ['http.request.path', 'request.path'],
  ['JMSXDeliveryCount', 'request.attempt'],
  ['JMSMessageID', 'request.id'],
  ['JMSCorrelationID', 'request.correlationId'],
  ['MULE_CORRELATION_ID', 'request.correlationId'],
  ['originalFilename', 'request.fileName'],
  ['JMSReplyTo', 'request.replyTo'],
]);

export function inboundProperty(flow: MuleFlow, name: string): Term | undefined {
  if (name === 'http.status') return { code: flow.slot('answerStatus') };
  if (name === 'JMSRedelivered') return binary({ code: 'request.attempt' }, '>', { code: '1' });
  const known = requestFields.get(name);
  if (known) return { code: known };
  const headers = flow.slot('headers');
  return /^(?:http\.|JMS|MULE_)/.test(name)
    ? undefined
    : field({ code: headers === 'null' ? 'request.headers' : headers }, name);
}

const failureKinds: [RegExp, string][] = [
  [/TimeoutException$/, 'timeout'],
  [/\.(?:Connect|UnknownHost|Socket|NoRouteToHost)Exception$/, 'connection'],
  [/ResponseValidatorException$/, 'status'],
  [/IntegrityConstraintViolationException$/, 'constraint'],
];

/** The error code that stands for a Java exception. */
export function codeOf(exception: string): string {
  return environmentNameFrom(
    exception
      .replace(/\.class$/, '')
      .split('.')
      .at(-1)!,
  );
}

export function causedBy(flow: MuleFlow, at: Element, exception: string): Term {
  const failure = { code: flow.failure! };
  if (/^(?:java\.lang\.)?(?:Exception|Throwable|\*)$/.test(exception)) return { code: 'true', type: 'boolean' };
  if (exception.endsWith('.SQLException'))
    return { code: `${failure.code}.kind in ['sql', 'constraint']`, type: 'boolean', rank: 4 };
  const kind = failureKinds.find(([pattern]) => pattern.test(exception))?.[1];
  if (kind) return binary(field(failure, 'kind'), '==', textTerm(kind));
  flow.app.note(at, `${exception} is the error code ${codeOf(exception)} here. A step raises it with \`stop\`.`);
  return binary(field(failure, 'code'), '==', textTerm(codeOf(exception)));
}
