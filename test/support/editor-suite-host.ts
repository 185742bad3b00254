// The part of the suite's runner that lives in the extension host.
import { once } from 'node:events';
import { connect } from 'node:net';
import { inspect } from 'node:util';
import { Mocha } from 'mocha';

export interface Outcome {
  readonly title: string;
  readonly failure?: string;
}

export async function runSuite(loaders: readonly (() => void)[], reportPort: number): Promise<void> {
  const outcomes = await runMocha(loaders).catch((error) => [{ title: 'loads', failure: inspect(error) }]);
  await once(connect(reportPort, '127.0.0.1').end(JSON.stringify(outcomes)), 'finish');
}

async function runMocha(loaders: readonly (() => void)[]): Promise<Outcome[]> {
  const mocha = new Mocha({ timeout: 60_000, reporter: 'base' });
  mocha.suite.emit('pre-require', globalThis, 'suite', mocha);
  for (const load of loaders) load();

  const outcomes: Outcome[] = [];
  await new Promise((resolve) => {
    mocha
      .run(resolve)
      .on('pass', (test) => outcomes.push({ title: test.fullTitle() }))
      .on('pending', (test) => outcomes.push({ title: test.fullTitle(), failure: 'It was skipped.' }))
      .on('fail', (test, error) => outcomes.push({ title: test.fullTitle(), failure: error.stack ?? String(error) }));
  });
  return outcomes;
}
