import { parse } from 'content-type';

export type Format = 'json' | 'jsonLines' | 'xml' | 'form' | 'multipart' | 'csv' | 'text' | 'bytes';

export interface MediaType {
  /** In lower case, without parameters. */
  readonly type: string;
  readonly charset: string | undefined;
  readonly format: Format;
}

const formats: readonly (readonly [RegExp, Format])[] = [
  [/[/+]json$/, 'json'],
  [/^application\/(?:x-ndjson|jsonl)$/, 'jsonLines'],
  [/^(?:application|text)\/(?:.*\+)?xml$/, 'xml'],
  [/^application\/x-www-form-urlencoded$/, 'form'],
  [/^multipart\/form-data$/, 'multipart'],
  [/\/csv$|^text\/tab-separated-values$/, 'csv'],
  [/^text\/|^application\/(?:jose|jw[tse])$|\+jwt$/, 'text'],
];

const mostRemembered = 200;
const remembered = new Map<string, MediaType>();

export function mediaTypeOf(contentType = ''): MediaType {
  let media = remembered.get(contentType);
  if (media) return media;
  const { type, parameters } = parse(contentType);
  const format = formats.find(([pattern]) => pattern.test(type))?.[1] ?? 'bytes';
  media = { type, charset: parameters.charset, format };
  if (remembered.size === mostRemembered) remembered.clear();
  remembered.set(contentType, media);
  return media;
}
