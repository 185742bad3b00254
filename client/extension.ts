import type { ExtensionContext } from 'vscode';
import { launching } from './debug/launch.ts';
import type { Feature } from './feature.ts';
import { startLanguageClient } from './language/language-client.ts';

const features: readonly Feature[] = [launching];

export function activate(context: ExtensionContext): void {
  const server = startLanguageClient(context);
  for (const feature of features) feature(context, server);
}
