// The language server beside yaml-language-server with Millrace's schema, both over LSP on standard I/O.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../../../scripts/paths.ts';
import { builtFile } from '../../support/built.ts';
import { LanguageClient } from '../../support/language-server.ts';
import { temporaryFolder } from '../../support/temporary.ts';
import { interleaved, median, timed } from '../support/measure.ts';
import { installPeer } from '../support/peers.ts';
import type { Result } from '../support/results.ts';

const flow = (n: number) => `  pay${n}:
    trigger:
      http: { method: POST, path: /pay/${n} }
    params:
      id: text
      amount: { type: number, min: 0 }
    steps:
      - when: amount > 10000
        stop: { error: TOO_LARGE, status: 422 }
      - id: charge
        timeout: 5s
        http:
          connector: bank
          path: /charges/\${id}
          body:
            amount: \${round(amount * 100)}
        handlers:
          - status: 5xx
            retry: { count: 3, delay: 1s }
          - status: 404
            stop: { error: UNKNOWN }
      - sql: insert into payments values (\${id}, \${amount})
    response:
      body:
        reference: \${charge.body.reference}
`;

const flows = (count: number, first = 0) =>
  `flows:\n${Array.from({ length: count }, (_, n) => flow(first + n)).join('')}`;

/** The edited file has that many lines, and the others 100 each. */
function project(lines: number, others = 0): string {
  const rest = Array.from({ length: others }, (_, n) => [`more/${n}.flow.yaml`, flows(4, 1000 + n * 4)]);
  return temporaryFolder({
    'millrace.yaml': 'connectors:\n  bank: { type: http, url: "http://127.0.0.1:9001" }\n',
    [file]: flows(lines / 25),
    ...Object.fromEntries(rest),
  });
}

const file = 'edited.flow.yaml';
const isFault = ({ severity }) => severity === 1;
const peerSettings = {
  validate: true,
  completion: true,
  schemas: { [pathToFileURL(path.join(root, 'schemas/flow.schema.json')).href]: '*.flow.yaml' },
  // These would fetch catalogues from the network.
  schemaStore: { enable: false },
  kubernetesCRDStore: { enable: false },
};

/** Starts a server, then misspells and mends a key in the middle of the file, over and over. */
async function trial(args: string[], folder: string, edits = 30) {
  const start = performance.now();
  const server = spawn(process.execPath, [...args, '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  try {
    const client = new LanguageClient(server.stdout, server.stdin, folder, { yaml: peerSettings });
    await client.initialize();
    const text = client.document(file).getText();
    const at = text.indexOf('timeout', text.length / 2);
    await client.open(file, `${text.slice(0, at)}x${text.slice(at + 1)}`);
    const settled = (isFaulty: boolean) => client.nextDiagnostics(file, (all) => all.some(isFault) === isFaulty);
    await settled(true);
    const coldStart = performance.now() - start;

    const range = { start: client.document(file).positionAt(at), end: client.document(file).positionAt(at + 1) };
    const type = (letter: string) => client.change(file, { range, text: letter });
    const [toDiagnostics, toComplete] = [[], []];
    for (let count = 0; count < edits; count++) {
      const isFaulty = count % 2 === 1;
      toDiagnostics.push((await timed(() => Promise.all([settled(isFaulty), type(isFaulty ? 'x' : 't')]))).ms);
    }
    // As in an editor, the request comes right behind the key press.
    for (let count = 0; count < edits; count++) {
      const isFaulty = count % 2 === 1;
      const checked = settled(isFaulty);
      const { ms, value } = await timed(() => {
        void type(isFaulty ? 'x' : 't');
        return client.ask('completion', file, { position: range.end });
      });
      assert.ok((value.items ?? value).some(({ label }) => label === 'when'));
      toComplete.push(ms);
      await checked;
    }
    return {
      coldStart,
      toDiagnostics: median(toDiagnostics),
      toComplete: median(toComplete),
      atFirst: median(toDiagnostics.slice(0, 10)),
    };
  } finally {
    server.kill();
  }
}

export async function run(): Promise<Result[]> {
  const own = [builtFile('cli.js'), 'lsp'];
  const peer = [path.join(installPeer('yaml-language-server', '2.0.0'), 'bin/yaml-language-server')];
  const [small, large, many] = [project(1000), project(10_000), project(1000, 499)];
  const got = await interleaved(3, {
    small: () => trial(own, small),
    peerSmall: () => trial(peer, small),
    large: () => trial(own, large),
    peerLarge: () => trial(peer, large),
    // Checking 500 files warms the compiler up, so both of these get enough edits to be warm.
    alone: () => trial(own, small, 200),
    many: () => trial(own, many, 200),
  });

  const row = (measure, key, millrace, other, atMost?, name = 'yaml-language-server'): Result => {
    return {
      measure,
      unit: 'ms',
      millrace: millrace[key],
      peer: { name, value: other[key] },
      target: atMost && { atMost },
    };
  };
  return [
    row('Edit to diagnostics, 1,000 lines', 'toDiagnostics', got.small, got.peerSmall, 1 / 10),
    row('Edit to diagnostics, 10,000 lines', 'toDiagnostics', got.large, got.peerLarge, 1 / 8),
    row('The same, in the first 10 edits of 30', 'atFirst', got.large, got.peerLarge),
    row('Edit to completion, 10,000 lines', 'toComplete', got.large, got.peerLarge, 1 / 8),
    row('Start to first diagnostics, 1,000 lines', 'coldStart', got.small, got.peerSmall, 1 / 3),
    row('Edit to diagnostics, among 500 files', 'toDiagnostics', got.many, got.alone, 1.5, 'that file alone'),
  ];
}
