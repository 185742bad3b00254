import type { TextDocumentPositionParams } from 'vscode-languageserver';
import { applicationOf } from '../../language/enactor/bindings.ts';
import { spanOfId } from '../../language/enactor/diagram.ts';
import { portsOf } from '../../language/enactor/links.ts';
import { mentionAt } from '../../language/enactor/names.ts';
import { describeHop, traceRoute } from '../../language/enactor/route.ts';
import type { Feature } from '../feature.ts';
import { estateContextOf, estateCursorAt, itemAt, type EstateCursor } from './context.ts';
import type { Output, TracedRoute, TraceParams } from './protocol.ts';

export const tracing: Feature = ({ connection, workspace }) => {
  connection.onRequest('millrace/outputs', (params: TextDocumentPositionParams) => {
    const cursor = estateCursorAt(workspace, params);
    return cursor ? outputsAt(cursor) : [];
  });
  connection.onRequest('millrace/traceRoute', ({ uri, application: id, name }: TraceParams): TracedRoute[] => {
    const estate = estateContextOf(workspace, uri)?.estate;
    const application = estate && applicationOf(estate, id);
    if (!application) return [];
    return traceRoute(estate, application, name).map(({ device, hops }) => ({
      device,
      hops: hops.map((hop) => {
        const { item } = hop.link;
        return {
          ...describeHop(estate, hop),
          depth: hop.depth,
          location: workspace.document(item.file.path)!.locationOf(spanOfId(item)),
        };
      }),
    }));
  });
};

/** The output at the cursor, else those of the application around it, else all. */
function outputsAt({ project, estate, document, file, offset }: EstateCursor): Output[] {
  const mention = mentionAt(project, document.path, offset);
  if (mention?.kind === 'output') return [{ application: mention.owner, name: mention.name }];
  const all = estate.items.flatMap((item) => portsOf(item, 'output').map((name) => ({ application: item.id, name })));
  const around = file?.kind === 'diagram' ? itemAt(file, offset) : undefined;
  const near = all.filter(({ application }) => around?.kind === 'application' && application === around.id);
  return near.length > 0 ? near : all;
}
