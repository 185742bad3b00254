import { parse } from 'content-type';
import { remembered } from '../../language/remembered.ts';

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

const read = remembered(200, (contentType): MediaType => {
  const { type, parameters } = parse(contentType);
  return { type, charset: parameters.charset, format: formats.find(([pattern]) => pattern.test(type))?.[1] ?? 'bytes' };
});

export function mediaTypeOf(contentType = ''): MediaType {
  return read(contentType);
}
