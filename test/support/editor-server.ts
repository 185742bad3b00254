// Real VS Code with no desktop: code-server, shown in headless Chromium.
import path from 'node:path';
import { chromium, type BrowserContext, type Page } from 'playwright-core';
import { provide } from '../../scripts/setup/needs.ts';
import { findProgram, root, tools } from '../../scripts/setup/system.js';
import { need } from '../needs/editor.ts';
import { builtFile } from './built.ts';
import { freePort, runProcess, startServer } from './processes.ts';
import { temporaryFolder } from './temporary.ts';

interface EditorServer {
  /** Opens a window on a folder. With `tests`, VS Code calls that module's `run`. */
  openWindow(folder: string, tests?: string): Promise<Page>;
}

export const editorSettings = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'window.autoDetectColorScheme': true,
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  // It would announce the ports of the tests that run beside it, over what is being clicked.
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
};

const prefix = path.join(tools, 'code-server');
const node = path.join(prefix, 'bin/node');
// The `code-server` wrapper script would outlive a kill.
const entry = path.join(prefix, 'share/code-server/out/node/entry.js');

export const openWindows = new Set<Page>();
export const screenshotPath = (name: string) => path.join(root, '.vscode-test/screenshots', `${name}.png`);

let shared: Promise<EditorServer> | undefined;

/**
 * The one server of this test run. With MILLRACE_EXTENSION=installed, as under `npm test`, it is a clean VS Code into
 * which the .vsix is installed. Otherwise it loads the extension from the checkout, which is quicker.
 */
export function sharedEditorServer(): Promise<EditorServer> {
  return (shared ??= startEditorServer());
}

/** With `asksForTrust`, each folder opens in Restricted Mode. */
export async function startEditorServer({ asksForTrust = false } = {}): Promise<EditorServer> {
  provide(need);
  builtFile('extension.cjs');
  const home = temporaryFolder({ 'user/User/settings.json': JSON.stringify(editorSettings) });
  // An empty gallery keeps it from looking up any outside host.
  const env = { EXTENSIONS_GALLERY: '{}', XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
  const base = [entry, '--user-data-dir', path.join(home, 'user'), '--extensions-dir', path.join(home, 'extensions')];
  const installed = process.env.MILLRACE_EXTENSION === 'installed' && !asksForTrust;
  if (installed) {
    const { packExtension } = await import('../../scripts/packaging.ts');
    const vsix = await packExtension(home);
    const { code, stdout, stderr } = await runProcess(node, [...base, '--install-extension', vsix], { env });
    if (code !== 0) throw new Error(`VS Code refused ${vsix}:\n${stdout}${stderr}`);
  }

  const port = await freePort();
  const host = `127.0.0.1:${port}`;
  const quiet = ['telemetry', 'update-check', 'proxy', ...(asksForTrust ? [] : ['workspace-trust'])].map(
    (what) => `--disable-${what}`,
  );
  const [, context] = await Promise.all([
    startServer(node, [...base, '--auth', 'none', '--bind-addr', host, ...quiet], { env, ready: port }),
    launchBrowser(),
  ]);

  return {
    async openWindow(folder, tests) {
      const payload = Object.entries({
        extensionDevelopmentPath: installed && !tests ? undefined : root,
        extensionTestsPath: tests,
      })
        .filter(([, file]) => file)
        .map(([name, file]) => [name, `vscode-remote://${host}${encodeURI(file)}`]);
      const page = await context.newPage();
      openWindows.add(page.on('close', () => openWindows.delete(page)));
      await page.goto(`http://${host}/?${new URLSearchParams({ folder, payload: JSON.stringify(payload) })}`);
      return page;
    },
  };
}

/** Leaving the page first ends the window's extension host, which would otherwise wait hours for a reconnection. */
export async function closeWindow(page: Page): Promise<void> {
  page.on('dialog', (dialog) => dialog.accept());
  await page.goto('about:blank');
  await page.close();
}

async function launchBrowser(): Promise<BrowserContext> {
  const launched = await chromium.launch({
    executablePath: findProgram('chromium'),
    // The resolver rule keeps every request on this machine.
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const context = await launched.newContext({ viewport: { width: 1440, height: 900 }, colorScheme: 'dark' });
  context.setDefaultTimeout(50_000);
  return context;
}
