// Runs test/e2e/suite/*.ts inside VS Code's extension host, where the `vscode` API is.
import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { forNode } from '../../scripts/build/bundle.ts';
import { findFiles, root } from '../../scripts/paths.ts';
import manifest from '../../package.json' with { type: 'json' };
import { builtFile } from './built.ts';
import { closeWindow, editorSettings, sharedEditorServer } from './editor-server.ts';
import type { Outcome } from './editor-suite-host.ts';
import { copyOfExample } from './examples.ts';
import { temporaryFolder } from './temporary.ts';

const onDesktop = process.platform !== 'linux' || process.env.MILLRACE_EDITOR === 'desktop';

/** The window opens on a copy of examples/orders. MILLRACE_SUITE picks files by base name, as a glob. */
export async function runEditorSuite(): Promise<Outcome[]> {
  const folder = copyOfExample('orders');

  const inbox = createServer().listen(0, '127.0.0.1');
  await once(inbox, 'listening');
  const report = once(inbox, 'connection').then(([socket]) => text(socket));
  const entry = await bundleSuite(inbox.address().port);
  try {
    if (onDesktop) await runOnDesktop(folder, entry);
    else {
      const page = await (await sharedEditorServer()).openWindow(folder, entry);
      await report;
      await closeWindow(page);
    }
    return JSON.parse(await report);
  } finally {
    inbox.close();
  }
}

async function runOnDesktop(folder: string, entry: string): Promise<void> {
  builtFile('extension.cjs');
  const userData = temporaryFolder({ 'User/settings.json': JSON.stringify(editorSettings) });
  await runTests({
    version: manifest.engines.vscode.replace('^', ''),
    extensionDevelopmentPath: root,
    extensionTestsPath: entry,
    launchArgs: [folder, '--disable-extensions', `--user-data-dir=${userData}`],
  });
}

/** The extension host gives `vscode` to CommonJS, and need not strip types. */
async function bundleSuite(reportPort: number): Promise<string> {
  const files = findFiles(`test/e2e/suite/${process.env.MILLRACE_SUITE ?? '*'}.ts`);
  const loaders = files.map((file) => `() => require('./${file}')`);
  const contents = `exports.run = () => require('./test/support/editor-suite-host.ts').runSuite([${loaders}], ${reportPort});`;
  // Two folders down, like scripts/setup/, so that the bundled code finds the checkout's root.
  const outfile = path.join(root, '.vscode-test/suite/entry.cjs');
  await build({
    ...forNode,
    absWorkingDir: root,
    stdin: { contents, resolveDir: root },
    bundle: true,
    packages: 'external',
    outfile,
  });
  return outfile;
}
