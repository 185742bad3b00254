import { window, type ExtensionContext } from 'vscode';
import type { NewProject, Template } from '../../runner/cli/init-templates.ts';
import { cliJson } from '../run-cli.ts';
import { chooseFolder } from './choose-folder.ts';
import { openProject } from './open-project.ts';

const title = 'New Millrace Project';

export async function newProject(context: ExtensionContext): Promise<void> {
  const templates = await cliJson<(Template & { name: string })[]>(context, ['init', '--list', '--json']);
  const template = await window.showQuickPick(
    templates.map((each) => ({ label: each.title, detail: each.description, name: each.name })),
    { title, placeHolder: 'Each template has flow tests, and runs with nothing else installed', matchOnDetail: true },
  );
  const folder = template && (await chooseFolder(title));
  if (!folder) return;
  await openProject(context, cliJson<NewProject>(context, ['init', folder, '--template', template.name, '--json']));
}
