import fs from 'node:fs';
import { resolve } from 'node:path';
import type { tls } from '../../language/flow/connectors/connector-type.ts';
import type { Read } from '../../language/flow/shape.ts';
import { messageOf, SetupError } from '../engine/failure.ts';
import type { ConnectorContext } from './connection.ts';

/** The options of `tls.connect` and `tls.createServer`, less those that were not given. */
export interface TlsOptions {
  readonly cert?: string;
  readonly key?: string;
  readonly passphrase?: string;
  readonly ca?: string;
  readonly rejectUnauthorized: boolean;
}

type Context = Pick<ConnectorContext, 'name' | 'projectFolder' | 'secrets'>;

/** Reads and tries out a connector's `tls`, so that a bad file is reported at the start and not at the first call. */
export async function tlsOptions(
  settings: Read<typeof tls> | undefined,
  { name, projectFolder, secrets }: Context,
): Promise<TlsOptions | undefined> {
  if (!settings) return undefined;
  const owner = `the connector \`${name}\``;
  const pems: { cert?: string; key?: string; ca?: string } = {};
  for (const field of ['cert', 'key', 'ca'] as const) {
    const written = settings[field];
    if (written !== undefined) pems[field] = await readPem(written, projectFolder, `\`tls.${field}\` of ${owner}`);
  }
  secrets.add(pems.key ?? null);
  const { passphrase, verify = true } = settings;
  const options = { ...pems, ...(passphrase !== undefined && { passphrase }), rejectUnauthorized: verify };
  try {
    (await import('node:tls')).createSecureContext(options);
  } catch (error) {
    const hint = 'Check that `key` belongs to `cert`, and its `passphrase`.';
    throw new SetupError(`The \`tls\` of ${owner} cannot be used: ${messageOf(error)}. ${hint}`);
  }
  return options;
}

export function isPem(text: string): boolean {
  return text.includes('-----BEGIN ');
}

/** PEM text as it is, or that of the file that it names. */
export async function readPem(written: string, projectFolder: string, what: string): Promise<string> {
  if (isPem(written)) return written;
  const text = await fs.promises
    .readFile(resolve(projectFolder, written), 'utf8')
    .catch(({ code }: NodeJS.ErrnoException) => {
      // What is not a path may be a key that has lost its first line.
      const shown = written.length < 100 ? `${code}: ${written}` : code;
      throw new SetupError(`The ${what} is neither PEM text nor a file that can be read (${shown}).`);
    });
  if (!isPem(text)) throw new SetupError(`The ${what} names ${written}, which is not a PEM file.`);
  return text;
}
