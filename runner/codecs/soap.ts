import { asList, fieldOf, objectOf } from '../../language/values/objects.ts';
import { isObject, toText, type Value, type ValueObject } from '../../language/values/value.ts';

export const soap12 = 'application/soap+xml';

const envelopeNamespaces: Partial<Record<string, string>> = {
  'text/xml': 'http://schemas.xmlsoap.org/soap/envelope/',
  [soap12]: 'http://www.w3.org/2003/05/soap-envelope',
};

/** The elements that belong to the envelope's namespace, under each of them. In SOAP 1.1 a fault's children do not. */
const envelopeChildren: Partial<Record<string, readonly string[]>> = {
  Envelope: ['Header', 'Body'],
  Body: ['Fault'],
  Fault: ['Code', 'Reason', 'Node', 'Role', 'Detail'],
  Code: ['Value', 'Subcode'],
  Subcode: ['Value', 'Subcode'],
  Reason: ['Text'],
};

/** Reading drops prefixes, so an `Envelope` that is written without a namespace gets that of its SOAP version. */
export function qualifyEnvelope(value: Value, type: string): Value {
  const namespace = envelopeNamespaces[type];
  const envelope = fieldOf(value, 'Envelope');
  if (!namespace || !isObject(envelope) || !('Body' in envelope) || '@xmlns' in envelope) return value;
  const { Envelope: _, ...others } = value as ValueObject;
  return { 'soap:Envelope': { '@xmlns:soap': namespace, ...qualified(envelope, 'Envelope') }, ...others };
}

function qualified(element: ValueObject, name: string): ValueObject {
  return objectOf(
    Object.entries(element).map(([key, child]) =>
      envelopeChildren[name]?.includes(key)
        ? [`soap:${key}`, isObject(child) ? qualified(child, key) : child]
        : [key, child],
    ),
  );
}

/** The code and reason of the fault in a SOAP 1.1 or 1.2 body, if it holds one. */
export function soapFault(body: Value): string | undefined {
  const fault = fieldOf(fieldOf(fieldOf(body, 'Envelope'), 'Body'), 'Fault');
  if (fault === null) return undefined;
  const code = fieldOf(fault, 'faultcode') ?? fieldOf(fieldOf(fault, 'Code'), 'Value');
  const [reason = null] = asList(fieldOf(fault, 'faultstring') ?? fieldOf(fieldOf(fault, 'Reason'), 'Text'));
  return [code, reason].map((element) => toText(fieldOf(element, '#text') ?? element).trim()).join(': ');
}
