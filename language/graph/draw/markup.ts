/** An SVG element as data. A string child is always text, whether it becomes a file or a part of the page. */
export interface Markup {
  readonly tag: string;
  readonly attributes: Readonly<Record<string, string | number>>;
  readonly children: readonly (Markup | string)[];
}

type Child = Markup | string | false | undefined;

export function element(tag: string, attributes: Markup['attributes'], ...children: (Child | Child[])[]): Markup {
  return { tag, attributes, children: children.flat().filter((child) => child !== false && child !== undefined) };
}

const escaped = (text: string) => text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);

export function toXml(markup: Markup | string): string {
  if (typeof markup === 'string') return escaped(markup);
  const { tag, children } = markup;
  const attributes = Object.entries(markup.attributes).map(([name, value]) => ` ${name}="${escaped(String(value))}"`);
  return `<${tag}${attributes.join('')}${children.length ? `>${children.map(toXml).join('')}</${tag}>` : '/>'}`;
}
