import { resolve } from 'node:path';
import { Uri, window, workspace, type DebugSession, type ExtensionContext } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { looksLikeDiagram } from '../enactor/diagram-document.ts';
import { environmentOf } from '../language/environment.ts';

/** Whose queues are shown. Each row keeps its own, so that an action never lands in an environment chosen later. */
export interface Target {
  readonly project: string;
  readonly env?: string | undefined;
  readonly data?: string | undefined;
}

export function flagsOf({ project, env, data }: Target): string[] {
  return [`--project=${project}`, ...(env ? [`--env=${env}`] : []), ...(data ? [`--data=${data}`] : [])];
}

/** The adapter runs in the workspace's folder, so relative paths start there. */
export function targetOfSession({ configuration, workspaceFolder }: DebugSession): Target {
  const absolute = (path: string) => resolve(workspaceFolder?.uri.fsPath ?? '', path);
  const { program, env, data } = configuration;
  return { project: absolute(program), env, data: data && absolute(data) };
}

/** The project of the open file; else the one on show, whose `files` these are; else the workspace's outermost. */
export async function targetInEditor(
  context: ExtensionContext,
  server: LanguageClient,
  shown: Target | undefined,
  files: readonly string[],
): Promise<Target | undefined> {
  const document = window.activeTextEditor?.document;
  const isFlowFile = document?.languageId === 'millrace' && document.uri.scheme === 'file';
  const open = document && (isFlowFile || looksLikeDiagram(document)) ? document.uri.fsPath : undefined;
  const kept = open === undefined || files.includes(open) ? shown : undefined;
  const project = kept?.project ?? open ?? (await outermostProject());
  if (project === undefined) return undefined;
  return { project, env: await environmentOf(context, server, Uri.file(project)), data: kept?.data };
}

async function outermostProject(): Promise<string | undefined> {
  for (const pattern of ['**/millrace.{yaml,yml}', '**/*.flow.{yaml,yml}']) {
    const found = await workspace.findFiles(pattern, '**/{node_modules,.*}/**', 200);
    const [first] = found.map(({ fsPath }) => fsPath).sort((a, b) => a.length - b.length || a.localeCompare(b));
    if (first) return first;
  }
  return undefined;
}
