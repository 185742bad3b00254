import { itemKindOfTag } from './items.ts';

export const coreNamespace = 'http://www.enactor.com/core';
export const toolsNamespace = 'http://www.enactor.com/tools';

export type EnactorFileKind = 'diagram' | 'properties';

const itemTag = new RegExp(`<(?:[\\w.-]+:)?(?:${[...itemKindOfTag.keys()].join('|')})[\\s/>]`);
const propertiesTag = /<(?:[\w.-]+:)?coreProperties[\s/>]/;

export function isXmlPath(path: string): boolean {
  return /\.xml$/i.test(path);
}

/** What an XML file looks like, told without parsing it, so that other XML files cost nothing. */
export function enactorKindOf(text: string): EnactorFileKind | undefined {
  if (propertiesTag.test(text.slice(0, 10_000))) return 'properties';
  return text.includes(coreNamespace) && itemTag.test(text) ? 'diagram' : undefined;
}
