import { ImportError, type SourceText } from '../result.ts';
import { readXml, type Element } from './element.ts';

export type Product = 'mule' | 'synapse';

const titles = { mule: 'Mule 3', synapse: 'WSO2 or Synapse' };
const artifacts =
  /^(?:definitions|proxy|api|sequence|endpoint|inboundEndpoint|messageStore|messageProcessor|localEntry|template|task)$/;
const onlyInMule4 =
  /^(?:error-handler|try|scheduler|configuration-properties|raise-error|parallel-foreach|scheduling-strategy|(?:listener|request|my-sql|generic)-connection|transform)$/;

export interface Sources {
  readonly roots: readonly Element[];
  /** The entries of all .properties files. */
  readonly properties: ReadonlyMap<string, string>;
  /** What to say of the files that are passed over, and of entries that they disagree on. */
  readonly remarks: readonly { place: string; text: string }[];
}

/** Sorts the files. Those of another kind are refused, unless they only stand beside the right ones, as pom.xml does. */
export function readSources(
  sources: readonly SourceText[],
  product: Product,
  settings: readonly string[] = [],
): Sources {
  const remarks: { place: string; text: string }[] = [];
  const roots: Element[] = [];
  const strangers: string[] = [];
  const lists = sources.filter(({ name }) => /\.properties$/i.test(name));
  for (const source of sources.filter((each) => !lists.includes(each))) {
    const root = readXml(source);
    const found = productOf(root);
    if (found === 'mule' && isMule4(root))
      throw new ImportError(`${source.name} is a Mule 4 configuration. Only Mule 3 can be imported.`);
    if (found === product || settings.includes(root.name)) roots.push(root);
    else if (found)
      throw new ImportError(`${source.name} is a ${titles[found]} configuration. Use \`millrace import ${found}\`.`);
    else {
      strangers.push(`${source.name} is not a ${titles[product]} configuration: its root is <${root.xml.name}>.`);
      remarks.push({ place: source.name, text: `Passed over: it is not a ${titles[product]} configuration.` });
    }
  }
  if (!roots.some((root) => productOf(root) === product))
    throw new ImportError(strangers[0] ?? `These files hold only settings. Give the ${titles[product]} XML files too.`);
  const entries = new Map<string, { value: string; file: string }>();
  for (const { name, text } of byPrecedence(lists, roots)) {
    for (const [key, value] of readProperties(text)) {
      const first = entries.get(key);
      if (!first) entries.set(key, { value, file: name });
      else if (first.value !== value)
        remarks.push({ place: name, text: `${key} has another value in ${first.file}, which is used.` });
    }
  }
  return { roots, properties: new Map(Array.from(entries, ([key, { value }]) => [key, value])), remarks };
}

/** The files that a `property-placeholder` names come first, and of those the last, as in Spring. */
function byPrecedence(lists: readonly SourceText[], roots: readonly Element[]): SourceText[] {
  const named = roots
    .flatMap((root) => root.descendants())
    .filter(({ name }) => name.endsWith('property-placeholder'))
    .flatMap(({ xml }) => xml.attributes.find(({ name }) => name === 'location')?.value.split(',') ?? [])
    .map((location) => location.trim().replace(/.*[/\\:]/, ''));
  return lists.toSorted((a, b) => named.indexOf(b.name) - named.indexOf(a.name));
}

export function productOf({ name, xml: { namespace } }: Element): Product | undefined {
  if (name === 'mule' && /^$|mulesoft\.org/.test(namespace)) return 'mule';
  return artifacts.test(name) && /^$|\/ns\/synapse/.test(namespace) ? 'synapse' : undefined;
}

function isMule4(root: Element): boolean {
  return root.descendants().some(({ name, xml }) => {
    if (!xml.namespace.includes('mulesoft.org')) return false;
    const hasMark = xml.attributes.some(
      (each) => each.name === 'doc:id' || /^#\[\s*(?:vars|attributes)\./.test(each.value),
    );
    return hasMark || (onlyInMule4.test(name) && /\/(?:core|http|db)$/.test(xml.namespace));
  });
}

const escapes: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', f: '\f' };

/** Java's .properties format. */
function readProperties(text: string): Map<string, string> {
  const unescaped = (part: string) =>
    part.replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, hex?: string, other = '') =>
      hex ? String.fromCharCode(parseInt(hex, 16)) : (escapes[other] ?? other),
    );
  const lines = text
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \t]*[#!].*/gm, '')
    .replace(/\\(?:\\|\n[ \t]*)/g, (found) => (found === '\\\\' ? found : ''));
  const entries = lines.matchAll(/^[ \t]*((?:\\.|[^\s=:\\])+)[ \t]*[=:]?[ \t]*(.*)/gm);
  return new Map(Array.from(entries, ([, key, value]) => [unescaped(key!), unescaped(value!.trimEnd())]));
}
