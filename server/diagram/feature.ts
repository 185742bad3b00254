import type { Feature } from '../feature.ts';
import { whenQuiet } from '../workspace/when-quiet.ts';
import type { Requests } from './protocol.ts';

const names: (keyof Requests)[] = ['picture', 'edit', 'palette', 'form', 'linkTargets', 'suggestions', 'mapping'];

/** Nothing of the diagram is loaded, and no change is announced, until a client asks for one. */
export const diagram: Feature = ({ connection, workspace }) => {
  let isWatched = false;
  workspace.onDidChange(whenQuiet(() => isWatched && void connection.sendNotification('millrace/diagram/changed')));
  for (const name of names) {
    connection.onRequest(`millrace/diagram/${name}`, async (params): Promise<unknown> => {
      isWatched = true;
      return (await import('./answers.ts')).answer(workspace, name, params);
    });
  }
};
