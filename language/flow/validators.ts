import { Ajv, type ValidateFunction } from 'ajv';
import { fileShapes, type FileKind } from './files.ts';
import { jsonSchemaOf } from './json-schema.ts';

// The build replaces this module with ajv's standalone code, so that no schema is compiled at start-up.
export const ajv = new Ajv({
  allErrors: true,
  strict: false,
  messages: false,
  inlineRefs: false,
  code: { source: true },
});

/** The keys under which `ajv` holds the schemas, which are also the keys of `validators`. */
export const compiledSchemas = Object.keys(fileShapes) as FileKind[];

for (const kind of compiledSchemas) ajv.addSchema(jsonSchemaOf(fileShapes[kind], false), kind);

export const validators = Object.fromEntries(compiledSchemas.map((kind) => [kind, ajv.getSchema(kind)])) as Record<
  FileKind,
  ValidateFunction
>;
