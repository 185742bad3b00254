import { fileShapes } from '../../language/flow/files.ts';
import { jsonSchemaOf } from '../../language/flow/json-schema.ts';
import { jsonFile, type GeneratedFiles } from '../generated.ts';

export function generate(): GeneratedFiles {
  return Object.fromEntries(
    Object.entries(fileShapes).map(([kind, shape]) => [
      `schemas/${kind}.schema.json`,
      jsonFile(jsonSchemaOf(shape, true)),
    ]),
  );
}
