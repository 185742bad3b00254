import { parseCsv } from '../../formats/csv-reader.ts';
import { writeCsv, type CsvOptions } from '../../formats/csv-writer.ts';
import { parseJson } from '../../formats/json.ts';
import { parseXml } from '../../formats/xml-reader.ts';
import { writeXml } from '../../formats/xml-writer.ts';
import { ValueError } from '../../values/error.ts';
import { fieldOf } from '../../values/objects.ts';
import { isList, isObject, toText, type ValueObject } from '../../values/value.ts';
import { declare } from './declaration.ts';

const value = { name: 'value', type: 'any' } as const;
const source = { name: 'text', type: 'data', keepsNull: true } as const;
const options = { name: 'options', type: 'object', optional: true } as const;

function csvOptions(given: ValueObject = {}): CsvOptions {
  const { separator, header, columns, ...others } = given;
  if (
    Object.keys(others).length === 0 &&
    (separator === undefined || typeof separator === 'string') &&
    (header === undefined || typeof header === 'boolean') &&
    (columns === undefined || isList(columns))
  ) {
    return { separator, header, columns: columns?.map(toText) };
  }
  throw new ValueError('The options for CSV are `separator` (text), `header` (true or false) and `columns` (a list).');
}

function namespacesIn(given: ValueObject = {}): Record<string, string> {
  const namespaces = fieldOf(given, 'namespaces') ?? {};
  if (!isObject(namespaces) || Object.keys(given).some((key) => key !== 'namespaces')) {
    throw new ValueError('The one option for XML is `namespaces`, an object from prefix to URI.');
  }
  return Object.fromEntries(Object.entries(namespaces).map(([prefix, uri]) => [prefix, toText(uri)]));
}

export const formatFunctions = [
  declare({
    name: 'toJson',
    params: [value],
    result: 'text',
    description: 'The value as compact JSON, in key order. Bytes are written as base64.',
    examples: [['toJson({ price: 10.50 })', String.raw`"{\"price\":10.50}"`]],
    run: ([content]) => JSON.stringify(content),
  }),
  declare({
    name: 'fromJson',
    params: [source],
    result: 'any',
    description: 'Reads JSON. Numbers keep all their digits.',
    examples: [[`fromJson('{"id": 9007199254740993}').id`, '9007199254740993']],
    run: ([text]) => parseJson(text.toString()),
  }),
  declare({
    name: 'toXml',
    params: [value, options],
    result: 'text',
    description:
      'Writes an object with one key, the root, as XML. `options` may have `namespaces`, from prefix to URI.',
    examples: [
      [
        'toXml({ order: { "@id": 7, sku: ["a", "b"] } })',
        String.raw`"<order id=\"7\"><sku>a</sku><sku>b</sku></order>"`,
      ],
      ['toXml({ "p:ping": null }, { namespaces: { p: "urn:pay" } })', String.raw`"<p:ping xmlns:p=\"urn:pay\"/>"`],
    ],
    run: ([content, given]) => writeXml(content, { namespaces: namespacesIn(given) }),
  }),
  declare({
    name: 'fromXml',
    params: [source],
    result: 'object',
    description: 'Reads XML as an XML body is read.',
    examples: [[`fromXml('<total currency="ZAR">10.50</total>')`, '{"total":{"@currency":"ZAR","#text":"10.50"}}']],
    run: ([text]) => parseXml(text.toString()),
  }),
  declare({
    name: 'toCsv',
    params: [{ name: 'rows', type: 'list' }, options],
    result: 'text',
    description: 'Writes a list of objects or of lists as CSV. `options` may have `separator`, `header` and `columns`.',
    examples: [['toCsv([{ sku: "a,b", change: -5 }])', String.raw`"sku,change\r\n\"a,b\",-5\r\n"`]],
    run: ([rows, given]) => writeCsv(rows, csvOptions(given)),
  }),
  declare({
    name: 'fromCsv',
    params: [source, options],
    result: 'list',
    description: 'Reads CSV. Every field is text. `options` may have `separator`, `header` and `columns`.',
    examples: [
      [String.raw`fromCsv("sku;count\n007;2", { separator: ";" })`, '[{"sku":"007","count":"2"}]'],
      ['fromCsv("a,b", { header: false })', '[["a","b"]]'],
    ],
    run: ([text, given]) => parseCsv(text.toString(), csvOptions(given)),
  }),
];
