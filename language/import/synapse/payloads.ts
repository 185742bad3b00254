import { parseJson } from '../../formats/json.ts';
import type { XmlElement } from '../../source/xml-tree.ts';
import { isList, isObject, type Value } from '../../values/value.ts';
import {
  binary,
  call,
  field,
  interpolated,
  template,
  textIn,
  textTerm,
  tight,
  valueOf,
  type Term,
} from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { guarded, guardedPayload } from '../bus/secrets.ts';
import { withComment, type Yaml } from '../yaml.ts';
import { expression, isJson, valueIn } from './expressions.ts';
import type { Mediator, SynapseFlow } from './flow.ts';
import { contentTypeOf } from './properties.ts';
import { asText, asValue, contentOf, localName, type Nodes } from './xpath.ts';

export const soap = {
  soap11: { namespace: 'http://schemas.xmlsoap.org/soap/envelope/', contentType: "'text/xml'" },
  soap12: { namespace: 'http://www.w3.org/2003/05/soap-envelope', contentType: "'application/soap+xml'" },
};
export const jsonType = "'application/json'";
const xmlType = "'application/xml'";
const placeholder = /\$(\d+)|\$\{[^{}]*\}/g;

/** Turns a template's text into the value of a field. `name` is that of its element or key. */
type Filler = (text: string, name: string) => Yaml;

export function namespaceOf(at: XmlElement | undefined, prefix: string): string | undefined {
  return at && (at.attributes.find(({ name }) => name === `xmlns:${prefix}`)?.value ?? namespaceOf(at.parent, prefix));
}

/** An element in the shape that `toXml` writes. */
function xmlFields(xml: XmlElement, fill: Filler, declared: readonly string[] = []): Yaml {
  const own = xml.attributes.filter(
    ({ name, value }) =>
      name !== 'xmlns' || (value !== '' ? !value.endsWith('/ns/synapse') : declared.includes('xmlns')),
  );
  const fields = new Map<string, Yaml>(own.map(({ name, value }) => [`@${name}`, fill(value, name)]));
  const known = [...declared, ...own.map(({ name }) => name)];
  for (const { name } of [xml, ...own]) {
    const prefix = /^(?!xml)(.+):/.exec(name)?.[1];
    if (!prefix || known.includes(`xmlns:${prefix}`)) continue;
    fields.set(`@xmlns:${prefix}`, namespaceOf(xml, prefix) ?? '');
    known.push(`xmlns:${prefix}`);
  }
  const runs = xml.children.filter(({ name }, index) => name !== xml.children[index - 1]?.name);
  if (new Set(runs.map(({ name }) => name)).size < runs.length || (runs.length > 0 && xml.text.trim()))
    throw new Untranslatable('mixed content');
  for (const { name } of runs) {
    const items = xml.children.filter((child) => child.name === name).map((child) => xmlFields(child, fill, known));
    fields.set(name, items.length === 1 ? items[0]! : items);
  }
  if (fields.size === 0) return fill(xml.text, xml.local);
  return Object.fromEntries(runs.length === 0 && xml.text ? fields.set('#text', fill(xml.text, xml.local)) : fields);
}

function fillerOf(flow: SynapseFlow, argument?: (match: RegExpExecArray) => Term): Filler {
  return (text, name) => {
    const parts = argument ? interpolated(text, placeholder, (match) => asText(argument(match))) : [text];
    const { draft } = flow.config;
    // In a payload, `key` is more often the name of an entry than a secret.
    return template(name === 'key' ? parts : name ? guarded(draft, name, parts) : guardedPayload(draft, parts));
  };
}

export function envelopeAround(content: string, namespace: string): string {
  return `toXml({ 'soap:Envelope': { '@xmlns:soap': ${namespace}, 'soap:Body': ${content} } })`;
}

/** Makes XML the payload. It goes in the Body if the message is SOAP. */
export function setXml(flow: SynapseFlow, document: Yaml, isWhole = false): Step[] {
  const name = flow.config.names.for('document', 'document');
  const set = { [name]: document };
  if (isWhole || !flow.maybeSoap) return [{ set }, ...flow.setPayload(`\${toXml(${name})}`, xmlType, 'fromXml')];
  const version = flow.config.names.for('SOAP version', 'soapVersion');
  const [envelope, type] = [field({ code: flow.slot('body') }, 'Envelope'), asText(contentTypeOf(flow))];
  set[version] = `\${${envelope.code} == null ? null : contains(${type.code}, 'soap+xml') ? 12 : 11}`;
  const either = (of: (each: typeof soap.soap11) => string) =>
    `${version} == 12 ? ${of(soap.soap12)} : ${of(soap.soap11)}`;
  const wrapped = envelopeAround(
    name,
    either(({ namespace }) => `'${namespace}'`),
  );
  return [
    { set },
    ...flow.setPayload(`\${${version} == null ? toXml(${name}) : ${wrapped}}`, 'null', 'fromXml'),
    flow.put('contentType', { code: `${version} == null ? ${xmlType} : ${either(({ contentType }) => contentType)}` }),
  ];
}

export function setElement(flow: SynapseFlow, holder: Element, fill = fillerOf(flow)): Step[] {
  const [root, ...more] = holder.settle().xml.children;
  if (!root || more.length > 0) throw new Untranslatable(root ? 'several root elements' : 'XML that is given as text');
  const version = Object.values(soap).find(
    ({ namespace }) => root.local === 'Envelope' && namespace === root.namespace,
  );
  const steps = setXml(flow, { [root.name]: xmlFields(root, fill) }, version !== undefined);
  if (version) flow.maybeSoap = true;
  return version ? [...steps, flow.point({ contentType: version.contentType })] : steps;
}

/** The value of an element, with the namespace that the path's prefix stands for. */
export function inNamespace(flow: SynapseFlow, at: Element, path: Nodes, value: string): Term {
  if (!/^[\p{L}_]/u.test(localName(path))) throw new Untranslatable('a path that ends in no name');
  const namespace = path.last.includes(':') ? namespaceOf(at.xml, path.last.split(':')[0]!) : undefined;
  flow.remark(`XML that <${at.name}> takes apart is written anew, with all its elements in one namespace.`, at);
  if (!namespace) return { code: value };
  return {
    code: `map(list(${value}), each => merge({ '@xmlns': ${textTerm(namespace).code} }, typeOf(each) == 'object' ? each : { '#text': each }))`,
  };
}

/** A document of the element that a path ends in. */
export function documentOf(flow: SynapseFlow, at: Element, path: Nodes, value: string): Yaml {
  const { code } = inNamespace(flow, at, path, value);
  return { [localName(path)]: valueOf(code === value ? code : `${code}[0]`) };
}

/** A template becomes a structure, so that no argument can break out of its place. */
function jsonFields(text: string, fill: Filler, bare?: (match: RegExpExecArray) => Term): Yaml {
  const terms: Term[] = [];
  const pieces = new RegExp(`"(?:[^"\\\\]|\\\\.)*"|${placeholder.source}`, 'g');
  const marked = interpolated(text, pieces, (match) =>
    match[0].startsWith('"') || !bare ? match[0] : `"\\u0000${terms.push(bare(match)) - 1}"`,
  );
  let parsed: Value;
  try {
    parsed = parseJson(marked.join(''));
  } catch {
    throw new Untranslatable('a format that is not JSON');
  }
  const filled = (value: Value, name: string): Yaml => {
    if (typeof value === 'string')
      return value.startsWith('\0') ? valueOf(terms[Number(value.slice(1))]!.code) : fill(value, name);
    if (isList(value)) return value.map((item) => filled(item, name));
    if (!isObject(value)) return value;
    if (Object.keys(value).some((key) => /\$[\d{]|^\0/.test(key))) throw new Untranslatable('an argument in a key');
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, filled(inner, key)]));
  };
  return filled(parsed, '');
}

/** Text that is not JSON stays text. */
export function inlineJson(flow: SynapseFlow, text: string): Yaml {
  const fill = fillerOf(flow);
  return /^[[{"]|^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false|null)$/.test(text) ? jsonFields(text, fill) : fill(text, '');
}

const payloadFactory: Mediator = (flow, element) => {
  if (element.get('template-type')?.toLowerCase() === 'freemarker') throw new Untranslatable('FreeMarker');
  const written = element.child('format');
  const key = written?.get('key');
  const format = key ? flow.config.find('localEntry', key)?.settle() : written;
  if (!format) throw new Untranslatable('a format that is in none of the files');
  const args = (element.child('args')?.all('arg') ?? []).map((arg) => ({
    isLiteral: arg.settle().is('literal'),
    term: valueIn(flow, arg),
  }));
  const argument = ([whole, number]: RegExpExecArray) =>
    number ? (args[Number(number) - 1]?.term ?? textTerm(whole)) : asValue(expression(flow, whole));
  const fill = fillerOf(flow, argument);
  const type = element.get('media-type') ?? 'xml';
  element.get('escapeXmlChars');
  if (type === 'xml') return setElement(flow, format, fill);
  if (type === 'text') return flow.setPayload(fill(format.text, ''), "'text/plain'");
  // Synapse pastes an argument's text in, so outside quotes that text is JSON.
  const bare = (match: RegExpExecArray) => {
    const term = argument(match);
    const isValue = isJson(term) || args[Number(match[1]) - 1]?.isLiteral || (term.type && term.type !== 'text');
    return isValue ? term : call('fromJson', undefined, asText(term));
  };
  return flow.setPayload(jsonFields(format.text, fill, bare), jsonType);
};

/** The property `messageType`, by which Synapse converts the payload. */
export function convert(flow: SynapseFlow, element: Element, type: Term): Step[] {
  const name = textIn(type.code);
  const current = flow.slot('contentType');
  if (name === undefined) throw new Untranslatable('a type that is not fixed');
  if (current === type.code && !flow.slot('body').endsWith('.body')) return [];
  if (!/json|xml|form-urlencoded/.test(name)) return [flow.point({ contentType: type.code })];
  const [payload, content] = [{ code: flow.slot('payload') }, contentOf(flow)];
  const remark = flow.config.note(element, 'Between XML and JSON, numbers stay text, and the root element is a key.');
  if (!name.includes('xml'))
    return flow
      .setPayload(valueOf(content.code), type.code)
      .map((step, index) => withComment(step, index === 0 ? remark : undefined));
  const isXml = call('startsWith', 'boolean', call('trim', 'text', asText(payload)), textTerm('<'));
  return [
    withComment(flow.assign('payload', `\${${isXml.code} ? ${payload.code} : ${tight(content)}}`), remark),
    flow.point({ contentType: type.code }),
  ];
}

const makefault: Mediator = (flow, element) => {
  const version = element.get('version') ?? 'soap11';
  const [code, reason, detail] = ['code', 'reason', 'detail'].map((name) => {
    const part = element.child(name);
    return part && (part.children.length > 0 ? undefined : valueIn(flow, part));
  });
  const kind = `soap:${textIn(code?.code ?? '')?.replace(/.*:/, '') ?? (version === 'soap12' ? 'Receiver' : 'Server')}`;
  const [said, more] = [template([reason ?? '']), detail && template([detail])];
  const marks = { status: '500', ...(element.is('response') && { isResponse: 'true' }) };
  if (version === 'pox') return [...setXml(flow, { Exception: said }, true), flow.point(marks)];
  const { namespace, contentType } = version === 'soap12' ? soap.soap12 : soap.soap11;
  const fault =
    version === 'soap12'
      ? {
          'soap:Code': { 'soap:Value': kind },
          'soap:Reason': { 'soap:Text': { '@xml:lang': 'en', '#text': said } },
          'soap:Detail': more,
        }
      : { faultcode: kind, faultstring: said, detail: more };
  const envelope = { 'soap:Envelope': { '@xmlns:soap': namespace, 'soap:Body': { 'soap:Fault': fault } } };
  return [...setXml(flow, envelope, true), flow.point({ ...marks, contentType })];
};

/** An endpoint's `format`. It works on the text, which keeps the payload's prefixes and order. */
export function reformat(flow: SynapseFlow, format: string | undefined): Step[] {
  if (format === undefined || /^(?:rest|leave-as-is)$/.test(format) || (format === 'pox' && !flow.maybeSoap)) return [];
  const text = asText({ code: flow.slot('payload') });
  if (format === 'pox') {
    const inner = call('extract', 'text', text, textTerm('<(?:[\\w.-]+:)?Body(?: [^>]*)?>([^]*)</(?:[\\w.-]+:)?Body>'));
    flow.remark('format="pox" takes what the SOAP Body holds as it is, so that must declare its own prefixes.');
    return flow.setPayload(valueOf(binary(inner, '??', text).code), xmlType, 'fromXml');
  }
  if (format !== 'soap11' && format !== 'soap12') throw new Untranslatable(`the format ${format}`);
  const [{ namespace, contentType }, other] =
    format === 'soap11' ? [soap.soap11, soap.soap12] : [soap.soap12, soap.soap11];
  if (flow.slot('contentType') === contentType) return [];
  const xml =
    flow.slot('contentType') === jsonType
      ? `toXml(${flow.slot('body')})`
      : `replacePattern(${text.code}, '^\\\\s*<\\\\?xml[^>]*>', '')`;
  const wrapped = `concat('<soap:Envelope xmlns:soap="${namespace}"><soap:Body>', ${xml}, '</soap:Body></soap:Envelope>')`;
  const envelope = field({ code: flow.slot('body') }, 'Envelope').code;
  flow.maybeSoap = true;
  return flow.setPayload(
    `\${${envelope} == null ? ${wrapped} : replace(${text.code}, '${other.namespace}', '${namespace}')}`,
    contentType,
    'fromXml',
  );
}

export const payloadMediators = { payloadFactory, makefault };
