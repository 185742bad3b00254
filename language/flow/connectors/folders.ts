import { boolean, duration, required, size, text, withDefault } from '../shape.ts';
import { connectorType } from './connector-type.ts';

function folderFields(pollInterval: string) {
  return {
    pollInterval: withDefault(
      duration('How often to look for new files, where a trigger has no `poll`.'),
      pollInterval,
    ),
    maxBodySize: withDefault(
      size('The largest file that a flow reads whole. For a streamed file it caps each item.'),
      '32MB',
    ),
    keepHeaders: withDefault(
      boolean("Keeps a message's headers in a hidden folder beside its file. With false, only the file is written."),
      true,
    ),
  };
}

const traits = { lacks: ['topics', 'replies'], hasFolders: true } as const;

export const fileConnector = connectorType(
  'queue',
  'Queues that are folders on this machine. Each file is a message.',
  { url: required(text("The root folder, from the project's folder, or a `file:` URL.")), ...folderFields('500ms') },
  '{ type: file, url: exchange }',
  traits,
);
