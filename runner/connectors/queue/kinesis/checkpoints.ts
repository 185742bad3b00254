import { hash } from 'node:crypto';
import fs from 'node:fs/promises';
import { join } from 'node:path';
import type { SharedState } from '../../../state/shared-state.ts';
import type { ConnectorContext } from '../../connection.ts';

/** How far each shard has been read, and which copy of the project reads it. */
export type Checkpoints = Pick<SharedState, 'get' | 'put' | 'tryLock'>;

/** For a project with no `state`. One runner owns the data folder, so only its own readers can be rivals. */
export function localCheckpoints(context: ConnectorContext): Checkpoints {
  const locked = new Set<string>();
  let making: Promise<string> | undefined;

  async function makeFolder(): Promise<string> {
    const data = await context.dataFolder();
    if (data === undefined) throw new Error('there is no data folder for its checkpoints');
    const folder = join(data, 'kinesis-checkpoints-v1');
    await fs.mkdir(folder, { recursive: true });
    return folder;
  }
  async function fileOf(name: string): Promise<string> {
    const folder = await (making ??= makeFolder()).catch((error: unknown) => {
      making = undefined;
      throw error;
    });
    return join(folder, hash('sha256', name));
  }

  return {
    async get(name) {
      if ((await context.dataFolder()) === undefined) return undefined;
      return fs.readFile(await fileOf(name), 'utf8').catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENOENT') throw error;
        return undefined;
      });
    },
    async put(name, content) {
      const file = await fileOf(name);
      // `millrace queue` may write beside a runner.
      const draft = `${file}.${process.pid}`;
      await fs.writeFile(draft, content, { flush: true });
      await fs.rename(draft, file);
    },
    async tryLock(name) {
      if (locked.has(name)) return undefined;
      locked.add(name);
      return async () => void locked.delete(name);
    },
  };
}
