// From an edit of a large Enactor diagram to its diagnostics, over LSP on standard I/O.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../../scripts/paths.ts';
import { builtFile } from '../../support/built.ts';
import { LanguageClient } from '../../support/language-server.ts';
import { temporaryFolder } from '../../support/temporary.ts';
import { interleaved, median, timed } from '../support/measure.ts';
import type { Result } from '../support/results.ts';

const file = 'estate.xml';

/** The example estate, with its positions and all, over and over under other ids. */
function estateOf(items: number): string {
  const example = readFileSync(path.join(root, 'examples/estate/estate.xml'), 'utf8');
  const [, head, body, tail] = /^([^]*?<core:processConnections[^>]*>)([^]*)(<\/core:processConnections>)/.exec(
    example,
  );
  const itemsInExample = body.match(/<core:(?:process|queue|service|connection|connectionProvider)Id>/g).length;
  const ids = /<\/core:(?:(?:process|queue|service|connection|connectionProvider|from|to|provider)Id|provider)>/g;
  const copies = Array.from({ length: Math.ceil(items / itemsInExample) }, (_, n) => body.replace(ids, `_${n}$&`));
  return head + copies.join('') + tail;
}

/** Misspells and mends the target of a connection in the middle of the file, over and over. */
async function trial(text: string, edits: number) {
  const server = spawn(process.execPath, [builtFile('cli.js'), 'lsp', '--stdio'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  try {
    const client = new LanguageClient(server.stdout, server.stdin, temporaryFolder());
    await client.initialize();
    const settled = (isFaulty: boolean) =>
      client.nextDiagnostics(file, (all) => all.some(({ severity }) => severity === 1) === isFaulty);
    await Promise.all([settled(false), client.open(file, text)]);
    const at = text.indexOf('TillUp', text.indexOf('<core:toId>TillUp', text.length / 2));
    const range = { start: client.document(file).positionAt(at), end: client.document(file).positionAt(at + 1) };
    const times = [];
    for (let count = 0; count < edits; count++) {
      const isFaulty = count % 2 === 0;
      times.push(
        (
          await timed(() =>
            Promise.all([settled(isFaulty), client.change(file, { range, text: isFaulty ? 'x' : 'T' })]),
          )
        ).ms,
      );
    }
    return { toDiagnostics: median(times) };
  } finally {
    server.kill();
  }
}

export async function run(): Promise<Result[]> {
  const [small, large] = [estateOf(2000), estateOf(20_000)];
  const got = await interleaved(2, { small: () => trial(small, 20), large: () => trial(large, 6) });
  return [
    {
      measure: 'Edit to diagnostics, 2,000 items',
      unit: 'ms',
      millrace: got.small.toDiagnostics,
      target: { atMost: 100 },
    },
    {
      measure: 'Edit to diagnostics, 20,000 items',
      unit: 'ms',
      millrace: got.large.toDiagnostics,
      peer: { name: '2,000 items', value: got.small.toDiagnostics },
      target: { atMost: 12 },
    },
  ];
}
