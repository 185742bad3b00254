import { toText, type Value } from '../values/value.ts';
import { csvField, defuseFormula, separatorOf, type CsvOptions } from './csv-writer.ts';
import { percentEncode } from './form.ts';
import { escapeXml, legalInXml } from './xml-writer.ts';

/** Makes a value's text safe inside a format. */
export interface Escape {
  (text: string): string;
  /** A way of writing values that suits the place after this literal text better, if there is one. */
  readonly after?: (literal: string) => ((value: Value) => string) | undefined;
}

const json: Escape = Object.assign((text: string) => JSON.stringify(text).slice(1, -1), {
  // Outside quotes, escaping alone would let `1, 2` add an item.
  after: (literal: string) =>
    endsInQuotes(literal.replace(/\\./gs, '')) ? undefined : (value: Value) => JSON.stringify(value),
});

const xml: Escape = Object.assign((text: string) => escapeXml(text), {
  after(literal: string) {
    if (literal.lastIndexOf('<![CDATA[') <= literal.lastIndexOf(']]>')) return undefined;
    // The section is reopened wherever this text, with its neighbours, could spell its end.
    return (value: Value) =>
      legalInXml(toText(value))
        .replace(/(?<=^\]?|\]\])(?=>)|(?<=\])$/g, ']]><![CDATA[')
        .replaceAll('\r', ']]>&#13;<![CDATA[');
  },
});

function html(text: string): string {
  return text.replace(/[&<>"']/g, (character) => (character === "'" ? '&#39;' : escapeXml(character)));
}

function csv(separator: string): Escape {
  return Object.assign((text: string) => csvField(text, separator), {
    after: (literal: string) =>
      endsInQuotes(literal) ? (value: Value) => defuseFormula(toText(value)).replaceAll('"', '""') : undefined,
  });
}

function endsInQuotes(literal: string): boolean {
  return literal.split('"').length % 2 === 0;
}

/** How `${…}` is escaped in a body that is given as text. Undefined for a content type with no syntax to protect. */
export function escapeFor(contentType: string, csvOptions: CsvOptions = {}): Escape | undefined {
  const type = contentType.replace(/;.*/s, '').trim().toLowerCase();
  if (/[/+](?:x-nd)?json$/.test(type)) return json;
  if (/[/+]xml$/.test(type)) return xml;
  if (type === 'text/html') return html;
  if (type === 'application/x-www-form-urlencoded') return percentEncode;
  if (type === 'text/tab-separated-values') return csv('\t');
  return type.endsWith('/csv') ? csv(separatorOf(csvOptions)) : undefined;
}
