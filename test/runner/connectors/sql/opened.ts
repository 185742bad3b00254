import { Cancellation } from '../../../../runner/engine/cancellation.ts';
import { systemClock } from '../../../../runner/engine/clock.ts';
import { timedOut } from '../../../../runner/engine/failure.ts';
import { Secrets } from '../../../../runner/engine/secrets.ts';
import { databaseServer } from '../../../support/databases.ts';
import { temporaryFolder } from '../../../support/temporary.ts';

export const types = ['sqlite', 'mysql', 'mariadb', 'postgres'] as const;

export async function settingsOf(type) {
  return type === 'sqlite' ? { type } : (await databaseServer(type)).settings;
}

export async function openDatabase(type, settings = {}, context = {}) {
  const usual = await settingsOf(type);
  const { open } = await import(`../../../../runner/connectors/sql/${usual.type}.ts`);
  const folder = temporaryFolder();
  return open(
    { maxConnections: 10, ...usual, ...settings },
    {
      name: 'db',
      clock: systemClock,
      log() {},
      secrets: new Secrets(),
      projectFolder: folder,
      dataFolder: async () => folder,
      ...context,
    },
  );
}

/** A tag that runs its statement on a database or in a transaction. */
export function on(target, { timeout = 0, suspended = [] } = {}) {
  return (texts, ...values) => {
    const cancellation = new Cancellation();
    if (timeout) setTimeout(() => cancellation.cancel(timedOut('Too slow.')), timeout);
    const parts = texts.flatMap((text, index) => {
      const value = values[index];
      if (index === values.length) return [text];
      return [text, value?.identifier ? value : (value?.sql ?? { parameter: value })];
    });
    return target.query(parts, { cancellation, suspended });
  };
}

/** For `assert.rejects`. */
export function failure(kind, detail = /./) {
  return (error) => {
    if (error.facts?.kind === kind && detail.test(error.message)) return true;
    throw new Error(`Expected a ${kind} failure like ${detail}, not ${error.facts?.kind}: ${error.stack}`);
  };
}
