import { estateNavigation } from '../enactor/navigation.ts';
import { atCursor, type Feature } from '../feature.ts';
import { mentionAt } from '../symbols/mentions.ts';
import { renamable, renameEdits } from '../symbols/rename-edits.ts';
import { orRefusal, workspaceEdit } from '../workspace/edits.ts';

export const rename: Feature = (server) => {
  const estate = estateNavigation(server);
  server.connection.onPrepareRename(
    estate.prepareRename(
      atCursor(server, ({ document, file, project, offset }) => {
        const mention = mentionAt(file, offset);
        return mention && orRefusal(() => renamable(mention, project) && document.rangeOf(mention));
      }),
    ),
  );
  server.connection.onRenameRequest(
    estate.rename(
      atCursor(server, ({ file, project, offset }, { newName }) => {
        const mention = mentionAt(file, offset);
        return mention && orRefusal(() => workspaceEdit(server, renameEdits(mention, newName.trim(), project)));
      }),
    ),
  );
  return { renameProvider: { prepareProvider: true } };
};
