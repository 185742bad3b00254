import type { ExtensionContext } from 'vscode';
import { building } from './build/build.ts';
import { debugging } from './debug/debugging.ts';
import { diagram } from './diagram/diagram.ts';
import { enactor } from './enactor/enactor.ts';
import type { Feature } from './feature.ts';
import { environmentPicker } from './language/environment.ts';
import { startLanguageClient } from './language/language-client.ts';
import { paramsFromSample } from './language/params-from-sample.ts';
import { problemCount } from './language/problem-count.ts';
import { testing } from './testing/testing.ts';
import { queues } from './queues/queues.ts';
import { starting } from './start/start.ts';

const features: readonly Feature[] = [
  building,
  problemCount,
  environmentPicker,
  paramsFromSample,
  debugging,
  testing,
  diagram,
  enactor,
  queues,
  starting,
];

export function activate(context: ExtensionContext): void {
  const server = startLanguageClient(context);
  for (const feature of features) feature(context, server);
}
