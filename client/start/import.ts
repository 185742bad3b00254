import { readdir } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { ProgressLocation, window, workspace, type ExtensionContext, type Uri } from 'vscode';
import { cliText } from '../run-cli.ts';
import { chooseFolder } from './choose-folder.ts';
import { openProject } from './open-project.ts';

const title = 'Import into Millrace';
const apiExtensions = ['yaml', 'yml', 'json'];
const extensions = ['xml', 'properties', ...apiExtensions];

export async function importWork(context: ExtensionContext): Promise<void> {
  const paths = (await chooseSources())?.map(({ fsPath }) => fsPath);
  const importer = paths && (await chooseImporter(paths));
  const folder = importer && (await chooseFolder(title));
  if (!folder) return;
  await workspace.saveAll();
  const importing = window.withProgress(
    { location: ProgressLocation.Notification, title: 'Importing…', cancellable: true },
    async (_, token) => {
      const summary = await cliText(context, ['import', ...importer, ...paths, '--out', folder], { token });
      return { folder, files: await readdir(folder), summary };
    },
  );
  await openProject(context, importing);
}

async function chooseSources(): Promise<readonly Uri[] | undefined> {
  const open = window.activeTextEditor?.document.uri;
  const current = open?.scheme === 'file' && hasExtension(open.fsPath, extensions) ? [open] : [];
  // On Windows and Linux, one dialog cannot offer both files and folders.
  const choice = await window.showQuickPick(
    [
      ...current.map((uri) => ({ label: `$(file-code) ${basename(uri.fsPath)}`, choose: async () => [uri] })),
      {
        label: '$(files) Files…',
        choose: () => window.showOpenDialog({ title, canSelectMany: true, filters: { Sources: extensions } }),
      },
      {
        label: '$(folder) A folder…',
        choose: () => window.showOpenDialog({ title, canSelectFiles: false, canSelectFolders: true }),
      },
    ],
    { title, placeHolder: 'Mule 3, WSO2, Synapse, OpenAPI 3 or Swagger 2' },
  );
  return choice?.choose();
}

/** The command line tells the kinds of file apart. Only the user knows which side of an API they are on. */
async function chooseImporter(paths: readonly string[]): Promise<string[] | undefined> {
  if (!paths.every((path) => hasExtension(path, apiExtensions))) return [];
  const sides = [
    { label: 'Serve this API', detail: 'A flow for each operation', args: ['openapi'] },
    { label: 'Call this API', detail: 'A connector, with flows that call it', args: ['openapi', '--client'] },
  ];
  return (await window.showQuickPick(sides, { title }))?.args;
}

function hasExtension(path: string, among: readonly string[]): boolean {
  return among.includes(extname(path).slice(1).toLowerCase());
}
