import type { Imported, SourceText } from '../../language/import/result.ts';

export type Importer = (sources: readonly SourceText[], projectName: string, flags: ReadonlySet<string>) => Imported;

export interface Format {
  readonly title: string;
  readonly description: string;
  readonly example: string;
  /** Of the files that it reads, with no dot. */
  readonly extensions: readonly string[];
  /** Options of its own that are on or off, each with its description. */
  readonly flags?: Readonly<Record<string, string>>;
  readonly load: () => Promise<Importer>;
}

/** What `millrace import` reads, by the name of its subcommand. */
export const formats: Readonly<Record<string, Format>> = {
  mule: {
    title: 'Mule 3',
    description: 'Turn Mule 3 XML, with its .properties files, into flows.',
    example: 'millrace import mule orders.xml --out orders',
    extensions: ['xml', 'properties'],
    load: async () => (await import('../../language/import/mule/import.ts')).importMule,
  },
  synapse: {
    title: 'WSO2 or Synapse',
    description: 'Turn WSO2 or Synapse XML, with axis2.xml, broker.xml and jndi.properties, into flows.',
    example: 'millrace import synapse proxy.xml axis2.xml --out orders',
    extensions: ['xml', 'properties'],
    load: async () => (await import('../../language/import/synapse/import.ts')).importSynapse,
  },
  openapi: {
    title: 'OpenAPI',
    description: 'Turn OpenAPI 3 or Swagger 2 into flows that serve it, or that call it.',
    example: 'millrace import openapi shop.openapi.yaml --out shop',
    extensions: ['yaml', 'yml', 'json'],
    flags: { client: 'write a connector, with flows that call the API' },
    load: async () => (await import('../../language/openapi/import.ts')).importOpenApi,
  },
};

/** What `millrace import --json` prints. */
export interface ImportSummary extends Omit<Imported, 'files'> {
  readonly folder: string;
  readonly files: readonly string[];
}
