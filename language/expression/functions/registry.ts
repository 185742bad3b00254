import { dateFunctions } from './dates.ts';
import type { FunctionDeclaration } from './declaration.ts';
import { encodingFunctions } from './encoding.ts';
import { escapingFunctions } from './escaping.ts';
import { formatFunctions } from './formats.ts';
import { listFunctions } from './lists.ts';
import { numberFunctions } from './numbers.ts';
import { objectFunctions } from './objects.ts';
import { selectFunctions } from './select.ts';
import { textFunctions } from './text.ts';

/** The functions by topic, in the order of the reference. */
export const functionGroups: Readonly<Record<string, readonly FunctionDeclaration[]>> = {
  'Working with text': textFunctions,
  'Numbers and types': numberFunctions,
  Lists: listFunctions,
  Objects: [...objectFunctions, ...selectFunctions],
  Dates: dateFunctions,
  'Encoding and signing': encodingFunctions,
  Formats: formatFunctions,
  Escaping: escapingFunctions,
};

export const functions: ReadonlyMap<string, FunctionDeclaration> = new Map(
  Object.values(functionGroups).flatMap((group) => group.map((declaration) => [declaration.name, declaration])),
);
