import type { Runner } from '../../support/cli.ts';
import { sendLoad, type Load } from './load.ts';
import { cpuTimeOf, memoryOf, timed } from './measure.ts';

/**
 * Starts a server afresh, warms it up, loads it and stops it. `startUp` runs to the first right answer, so that
 * work put off until then counts. `memory` is the peak in MB, and `cpu` is in µs a request. On two busy
 * cores, V8 takes some five seconds to optimize any of the contenders.
 */
export async function httpTrial(
  start: () => Promise<Runner>,
  { path, ...request }: Omit<Load, 'url'> & { path: string },
  { seconds = 4, warmUp = 6, connections = 50 } = {},
) {
  const load = ({ url }: Runner) => ({ ...request, url: url + path });
  const { value: server, ms: startUp } = await timed(async () => {
    const started = await start();
    await sendLoad(load(started), { seconds: 0, connections: 1 });
    return started;
  });
  await sendLoad(load(server), { seconds: warmUp, connections });

  const cpuBefore = cpuTimeOf(server);
  const { rate, requests } = await sendLoad(load(server), { seconds, connections });
  const figures = {
    rate,
    startUp,
    memory: memoryOf(server).peak,
    cpu: ((cpuTimeOf(server) - cpuBefore) * 1000) / requests,
  };
  await server.kill();
  return figures;
}
