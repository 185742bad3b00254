import { atCursor, type Feature } from '../feature.ts';
import type { SampleParams } from '../protocol.ts';
import { orRefusal, workspaceEdit } from '../workspace/edits.ts';

export const paramsFromSample: Feature = (server) => {
  server.connection.onRequest(
    'millrace/paramsFromSample',
    atCursor(server, async (cursor, { sample }: SampleParams) => {
      const { addParams } = await import('../sample/add-params.ts');
      const edits = orRefusal(() => addParams(cursor, sample));
      return workspaceEdit(
        server,
        edits.map((edit) => ({ ...edit, file: cursor.file.path })),
      );
    }),
  );
};
