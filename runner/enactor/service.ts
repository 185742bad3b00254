import { mappedConnector } from '../../language/enactor/bindings.ts';
import { endpointHolders } from '../../language/enactor/places.ts';
import { accountOf } from '../../language/enactor/project-estate.ts';
import { spanOf } from '../../language/flow/model.ts';
import { httpUrl } from '../connectors/http/call.ts';
import { anyOriginClient, type HttpClient } from '../connectors/http/client.ts';
import type { Compiled } from '../engine/context.ts';
import { setupErrorAt } from '../engine/place.ts';
import type { Endpoint } from '../steps/http-request.ts';
import { compileEndpoint } from './endpoint.ts';
import type { Outlet } from './output.ts';

export interface Service {
  readonly client: HttpClient;
  readonly endpointOf: Compiled<Endpoint>;
}

/** The real web service behind a connection, if the project maps it to a connector. */
export async function mappedService(outlet: Outlet): Promise<Service | undefined> {
  const { generation } = outlet.wiring;
  const { link } = outlet.wire;
  const name = mappedConnector(generation.project, link);
  if (name === undefined) return undefined;
  const client = await generation.connector('http', name);
  const written = accountOf(generation.project, endpointHolders(link));
  const account = written && !generation.estateOptions.isTest ? generation.settle(written) : undefined;
  const base = account?.url === undefined ? client.base! : httpUrl(account.url);
  if (!base) throw setupErrorAt(written!.$file, spanOf(written!, 'url'), 'This must be an http:// or https:// URL.');
  // The connector's own credentials and certificates are for its origin alone.
  return {
    client: base.origin === client.base!.origin ? client : anyOriginClient(),
    endpointOf: compileEndpoint(outlet, base, account),
  };
}
