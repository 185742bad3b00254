import { ValueError } from '../../values/error.ts';
import { isList, isObject, toText, type Value } from '../../values/value.ts';
import { declare } from './declaration.ts';

const params = [
  { name: 'value', type: 'any' },
  { name: 'path', type: 'text' },
] as const;

const itemsOf = (value: Value): readonly Value[] => (isList(value) ? value : [value]);
const isElementName = (name: string) => !/^[@#]/.test(name);

/** The values of an object's fields of that name, and with `deep` of those below it, in document order. */
function collect(value: Value, wanted: string, place: number | undefined, deep: boolean, found: Value[]): void {
  if (isList(value)) return value.forEach((item) => collect(item, wanted, place, deep, found));
  if (!isObject(value)) return;
  let count = 0;
  for (const [name, field] of Object.entries(value)) {
    const isMatch = wanted === '*' ? isElementName(name) : name === wanted;
    for (const item of itemsOf(field)) {
      if (isMatch && (place === undefined || ++count === place)) found.push(item);
      if (deep) collect(item, wanted, place, deep, found);
    }
  }
}

function select(value: Value, path: string): readonly Value[] {
  if (!/^(?:\/{0,2}(?<![^/])[^/[\]]+(?:\[\d+\])?)*$/.test(path))
    throw new ValueError(`"${path}" is not a path such as //order/line[1]/@sku.`);
  let nodes = value === null ? [] : itemsOf(value);
  for (const [, slashes, name, place] of path.matchAll(/(\/*)([^/[]+)(?:\[(\d+)\])?/g)) {
    const found: Value[] = [];
    collect(nodes, name!, place === undefined ? undefined : Number(place), slashes === '//', found);
    nodes = found;
  }
  return nodes;
}

export const selectFunctions = [
  declare({
    name: 'select',
    params,
    result: 'list',
    description:
      'All that a path finds in XML or JSON, as in XPath but with no prefixes: `/` goes one level down and `//` any number, `*` is any name, and `[1]` is the first.',
    examples: [
      [`select(fromXml('<a><b>1</b><c><b>2</b></c></a>'), "//b")`, '["1","2"]'],
      ['select({ line: [{ sku: "a" }, { sku: "b" }] }, "line[2]/sku")', '["b"]'],
    ],
    run: ([value, path]) => select(value, path),
  }),
  declare({
    name: 'selectText',
    params,
    result: 'text',
    description:
      'The text of the first thing that `select` finds, or `""`. An empty path gives that of the value itself. An element that holds elements is an error.',
    examples: [[`selectText(fromXml('<a><total currency="ZAR">10.50</total></a>'), "//total")`, '"10.50"']],
    run([value, path]) {
      const [first = null] = select(value, path);
      if (!isObject(first)) return toText(first);
      if (Object.keys(first).some(isElementName))
        throw new ValueError(`"${path}" finds an element that holds elements, not text. Use select.`);
      return toText(first['#text'] ?? null);
    },
  }),
];
