import { CancellationError, commands, window, type TextDocument } from 'vscode';
import type { Feature } from '../feature.ts';
import { QueueActions } from './actions.ts';
import { MessageDocuments } from './documents.ts';
import type { ConnectorRow, MessageRow, QueueRow } from './rows.ts';
import { QueuesView } from './view.ts';

export const queues: Feature = (context, server) => {
  const view = new QueuesView(context, server);
  const actions = new QueueActions(context, view.tree);
  const documents = new MessageDocuments(actions);

  const register = <Subject>(name: string, action: (subject: Subject) => unknown) =>
    commands.registerCommand(`millrace.queues.${name}`, async (subject: Subject) => {
      try {
        await action(subject);
      } catch (error) {
        if (!(error instanceof CancellationError)) void window.showErrorMessage((error as Error).message);
      }
    });
  const removing = (name: string, action: (row: MessageRow) => Promise<boolean>) =>
    register(name, async (row: MessageRow) => (await action(row)) && documents.close(row));
  const toggleDevice = ({ target, state }: ConnectorRow) =>
    commands.executeCommand('millrace.toggleDevice', { ...target, device: state.name });

  context.subscriptions.push(
    view,
    documents.register(),
    register('refresh', () => view.refresh()),
    register('offline', toggleDevice),
    register('online', toggleDevice),
    register('more', (queue: QueueRow) => view.tree.listMore(queue)),
    register('send', (queue: QueueRow) => documents.compose(queue)),
    register('retryAll', (queue: QueueRow) => actions.retryAll(queue)),
    register('moveAll', (queue: QueueRow) => actions.move(queue)),
    register('purge', (queue: QueueRow) => actions.purge(queue)),
    register('unsubscribe', (queue: QueueRow) => actions.unsubscribe(queue)),
    register('open', (row: MessageRow) => documents.open(row)),
    register('edit', (row: MessageRow) => documents.edit(row)),
    register('submit', (document: TextDocument) => documents.submit(document)),
    removing('retry', (row) => actions.retry(row)),
    removing('redirect', (row) => actions.move(row)),
    removing('delete', (row) => actions.delete(row)),
  );
};
