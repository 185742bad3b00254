import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline/promises';
import { buffer } from 'node:stream/consumers';
import { Bytes } from '../../../language/values/value.ts';
import { decodeBody } from '../../codecs/decode.ts';
import { typeOfFile } from '../../codecs/file-types.ts';
import { messageOf, SetupError } from '../../engine/failure.ts';
import { UsageError } from '../../host/usage-error.ts';
import { oneLine } from '../log-output.ts';

export async function readBody(text: string | undefined, file: string | undefined): Promise<Buffer> {
  if (text !== undefined && file !== undefined) throw new UsageError('Give a body or --file, not both.');
  const named = text?.replace(/^@/, '');
  if (named && typeOfFile(named) && existsSync(named))
    throw new UsageError(`${named} is a file. To send what it holds, write --file before it.`);
  if (text !== undefined && text !== '-') return Buffer.from(text);
  if (file !== undefined && file !== '-') return readFile(file);
  if (process.stdin.isTTY) throw new UsageError('Give the body after the queue, with --file, or through a pipe.');
  return buffer(process.stdin);
}

export function likelyType(body: Buffer, file = ''): string {
  const byEnding = typeOfFile(file);
  if (byEnding) return byEnding;
  if (!isUtf8(body) || body.includes(0)) return 'application/octet-stream';
  const first = /\S/.exec(body.toString('utf8', 0, 1000))?.[0];
  return first === '{' || first === '[' ? 'application/json' : first === '<' ? 'application/xml' : 'text/plain';
}

/** Only a warning, since sending a bad message is how one tries out a dead-letter queue. */
export async function warnIfUnreadable(body: Buffer, contentType: string | undefined): Promise<void> {
  try {
    await decodeBody(new Bytes(body, contentType), {});
  } catch (error) {
    console.error(oneLine(`The body goes as it is, but flows cannot read it as ${contentType}: ${messageOf(error)}`));
  }
}

/** Returns only if the user agrees. */
export async function confirm(question: string, { yes }: { readonly yes?: boolean }): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new UsageError(`${question} Add --yes to go ahead. Nothing was changed.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl+C and Ctrl+D reject.
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '');
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new SetupError('Nothing was changed.');
}
