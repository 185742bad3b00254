import { basename } from 'node:path';
import { commands, ProgressLocation, Uri, window, workspace, type ExtensionContext } from 'vscode';
import { counted } from '../../language/wording.ts';
import type { BuildRecord } from '../../runner/build/record.ts';
import { currentProjectPath } from '../current-project.ts';
import type { Feature } from '../feature.ts';
import { environmentOf } from '../language/environment.ts';
import { askToProceed, showFinding } from '../proceed.ts';
import { cliJson } from '../run-cli.ts';

export const building: Feature = (context, server) => {
  const register = (id: string, action: (path: string) => Promise<void>) =>
    commands.registerCommand(id, async () => {
      const path = currentProjectPath();
      if (path !== undefined) await action(path);
    });
  context.subscriptions.push(
    register('millrace.build', async (path) =>
      build(context, path, await environmentOf(context, server, Uri.file(path))),
    ),
    register('millrace.showBuildHistory', (path) => showHistory(context, path)),
  );
};

async function build(
  context: ExtensionContext,
  path: string,
  environment: string | undefined,
  proceed = false,
): Promise<void> {
  await workspace.saveAll();
  const args = [
    'build',
    path,
    '--json',
    ...(environment ? ['--env', environment] : []),
    ...(proceed ? ['--proceed'] : []),
  ];
  const { outcome, folder, findings, notes } = await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Building…', cancellable: true },
    (_, token) => cliJson<BuildRecord>(context, args, { token }),
  );
  if (outcome === 'built')
    return void window.showInformationMessage([`Built ${folder}. Start it with "node start.cjs".`, ...notes].join(' '));
  if (proceed || findings.length === 0) return void window.showErrorMessage(notes.join(' '));
  const headline =
    outcome === 'held'
      ? 'The project has problems. A flow with errors will not work in the build.'
      : 'The project cannot be built.';
  if (await askToProceed(headline, findings, outcome === 'held')) await build(context, path, environment, true);
}

const outcomeLabels = { built: '$(pass) Built', held: '$(warning) Held for problems', failed: '$(error) Failed' };

async function showHistory(context: ExtensionContext, path: string): Promise<void> {
  const builds = await cliJson<BuildRecord[]>(context, ['build', path, '--history', '--json']);
  if (builds.length === 0)
    return void window.showInformationMessage('There have been no builds yet. Run "Millrace: Build".');
  const picked = await window.showQuickPick(
    builds.map(({ outcome, time, environment, findings, notes }) => ({
      label: outcomeLabels[outcome],
      description: [new Date(time).toLocaleString(), environment, counted(findings.length, 'problem')]
        .filter(Boolean)
        .join(' · '),
      detail: notes.join(' '),
      findings,
    })),
    { title: 'Build history' },
  );
  if (!picked?.findings.length) return;
  const chosen = await window.showQuickPick(
    picked.findings.map((finding) => ({
      label: `$(${finding.severity}) ${finding.message}`,
      description: `${basename(finding.file)}:${finding.line}`,
      finding,
    })),
    { title: `Problems in the build of ${picked.description}` },
  );
  if (chosen) await showFinding(chosen.finding);
}
