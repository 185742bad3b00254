// What other tools need to know of Enactor diagrams: the colours of their expressions, and an XML Schema.
import { itemKinds } from '../../language/enactor/items.ts';
import { coreNamespace, toolsNamespace } from '../../language/enactor/recognise.ts';
import { escapeXml } from '../../language/formats/xml-writer.ts';
import { jsonFile, type GeneratedFiles } from '../generated.ts';

const { raw } = String;
const declarations = Object.values(itemKinds);
const fields = new Map(declarations.flatMap((each) => Object.entries(each.fields)).reverse());

export function generate(): GeneratedFiles {
  return {
    'syntaxes/enactor.tmLanguage.json': jsonFile(grammar()),
    'schemas/enactor.xsd': coreSchema(),
    'schemas/enactor-tools.xsd': schema(
      toolsNamespace,
      declarations.flatMap(({ uiType }) => (uiType ? openType(uiType) : [])),
    ),
  };
}

/** A grammar cannot see namespaces, so it keeps to the format's own tags. `url` is everyone's, and needs a prefix. */
function grammar() {
  const token = (name: string, match: string) => ({ name: `${name}.enactor`, match });
  const tags = [...fields].flatMap(([tag, { template }]) => (template ? `${tag === 'url' ? ':' : '[<:]'}${tag}>` : []));
  const braces = (sign: string, inner: object) => {
    const delimiter = { name: 'keyword.control.template-expression.enactor' };
    const match = raw`(\\?${sign}\\?\{)((?:'[^']*'|(?!\\?\}).)*+)(\\?\})?`;
    return { match, captures: { 1: delimiter, 2: inner, 3: delimiter } };
  };
  const expression = [
    token('string.quoted', `'[^']*'?|"[^"]*"?`),
    token('constant.language', raw`\b(?:true|false|null)\b`),
    token('keyword.operator.expression', raw`\b(?:and|or|not|eq|ne|lt|le|gt|ge|div|mod|empty)\b`),
    token('keyword.operator', raw`&(?:amp|lt|gt);|[-+*/%!=>?:|]`),
    token('constant.numeric', raw`\b\d+(?:\.\d+)?\b`),
    token('entity.name.function', raw`\w+(?=\s*\()`),
    token('variable.name', raw`\w+`),
  ];
  const patterns = [
    braces('#', { patterns: expression }),
    braces(raw`\$`, { name: 'variable.other.constant.enactor' }),
  ];
  return {
    scopeName: 'millrace.enactor',
    // It must not be injected into its own match, which would never end.
    injectionSelector: 'L:text.xml -comment -string -meta.tag -meta.value.enactor',
    patterns: [
      { name: 'meta.value.enactor', match: raw`(?<=${tags.join('|')})(?=[^<]*\{)[^<]+`, captures: { 0: { patterns } } },
    ],
  };
}

/** As open as the reader: it knows each item and field wherever it stands, and allows all else. */
function coreSchema(): string {
  const element = (name: string, type: string, description: string) =>
    `<xs:element name="${name}" type="${type}"><xs:annotation><xs:documentation>${escapeXml(description)}</xs:documentation></xs:annotation></xs:element>`;
  return schema(coreNamespace, [
    `<xs:import namespace="${toolsNamespace}" schemaLocation="enactor-tools.xsd"/>`,
    ...['Open', 'HttpQueueProviderEndpointReference', 'restEndpoint', 'UIPositionConstraint'].map(openType),
    element('processConnections', 'Open', 'A process connection diagram.'),
    ...declarations.flatMap(({ tags, description }) => tags.map((tag) => element(tag, 'Open', description))),
    ...[...fields]
      .reverse()
      .map(([tag, { many, description }]) => element(tag, many ? 'Open' : 'xs:string', description)),
  ]);
}

function openType(name: string): string {
  const content = '<xs:sequence><xs:any processContents="lax" minOccurs="0" maxOccurs="unbounded"/></xs:sequence>';
  return `<xs:complexType name="${name}" mixed="true">${content}<xs:anyAttribute processContents="skip"/></xs:complexType>`;
}

function schema(namespace: string, lines: readonly string[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    "<!-- Generated from language/enactor/items.ts by `npm run generate`. This is Millrace's reading of the format, not Enactor's schema. -->",
    `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns="${namespace}" targetNamespace="${namespace}" elementFormDefault="qualified">`,
    ...lines.map((line) => `  ${line}`),
    '</xs:schema>\n',
  ].join('\n');
}
