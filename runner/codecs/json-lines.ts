import { FormatError } from '../../language/formats/error.ts';
import { parseJson } from '../../language/formats/json.ts';
import { asList } from '../../language/values/objects.ts';
import type { Value } from '../../language/values/value.ts';
import type { Codec } from './options.ts';

export const jsonLines: Codec = {
  read: (data, { charset }) =>
    charset
      .decode(data)
      .split('\n')
      .flatMap((line, index) => (line.trim() === '' ? [] : [parsePart(line, `Line ${index + 1}`)])),
  write: (value) =>
    asList(value)
      .map((item) => `${JSON.stringify(item)}\n`)
      .join(''),
};

/** Reads JSON that is one part of a larger body, and names that part in an error. */
export function parsePart(text: string, part: string): Value {
  try {
    return parseJson(text);
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new FormatError(`${part} of the body cannot be read. ${error.message.replace(/ \(line [^()]*\)\.$/, '')}`);
  }
}
