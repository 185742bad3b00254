import type { FunctionDeclaration } from './declaration.ts';
import { escapingFunctions } from './escaping.ts';

/** The functions by topic, in the order of the reference. */
export const functionGroups: Readonly<Record<string, readonly FunctionDeclaration[]>> = {
  Escaping: escapingFunctions,
};

export const functions: ReadonlyMap<string, FunctionDeclaration> = new Map(
  Object.values(functionGroups).flatMap((group) => group.map((declaration) => [declaration.name, declaration])),
);
