// Node's own compile cache is taken before a file runs, so it lacks every function that V8 compiles on first call:
// a fifth of the runner's start-up. This one is taken afterwards.
import { lstatSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Script } from 'node:vm';

interface Loaded {
  readonly module: { exports: unknown };
  readonly script: Script;
  readonly cacheFile: string | undefined;
  /** Says which version of the bundle a cache file is for. */
  readonly stamp: Buffer;
  cachedSize: number;
}

const loaded = new Map<string, Loaded>();

/** Loads a bundle, and those that it requires. Each `command` runs other functions, and so has a cache of its own. */
export function loadBundle(file: string, command: string): unknown {
  const folder = process.env.NODE_DISABLE_COMPILE_CACHE ? undefined : privateFolder();
  process.on('exit', () => save(({ cachedSize }) => cachedSize === 0));
  // A runner may be killed, and by now it has run more than one that stopped at an error.
  setTimeout(() => save(() => true), 2000).unref();
  const installation = statSync(path.dirname(file)).ino;
  return load(file, folder && path.join(folder, `${installation}-${process.version}-${command}-`));
}

function load(file: string, prefix: string | undefined): unknown {
  const known = loaded.get(file);
  if (known) return known.module.exports;
  const { size, ctimeMs } = statSync(file);
  const stamp = Buffer.from(`${file} ${size} ${ctimeMs}\n`);
  const cacheFile = prefix && prefix + path.basename(file, '.js');
  const kept = cacheFile ? ifPossible(() => readFileSync(cacheFile)) : undefined;
  const cachedData = kept?.subarray(0, stamp.length).equals(stamp) ? kept.subarray(stamp.length) : undefined;
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
  const script = new Script(source, { filename: file, cachedData });
  const module = { exports: {} };
  loaded.set(file, {
    module,
    script,
    cacheFile,
    stamp,
    cachedSize: script.cachedDataRejected ? 0 : (cachedData?.length ?? 0),
  });

  const folder = path.dirname(file);
  const nodeRequire = createRequire(file);
  const require = (name: string) =>
    name.startsWith('./lib/') ? load(path.join(folder, name), prefix) : nodeRequire(name);
  try {
    script.runInThisContext()(module.exports, Object.assign(require, nodeRequire), module, file, folder);
  } catch (error) {
    loaded.delete(file);
    throw error;
  }
  return module.exports;
}

function save(isDue: (bundle: Loaded) => boolean): void {
  for (const bundle of loaded.values()) {
    const { script, cacheFile, stamp } = bundle;
    const data = cacheFile && isDue(bundle) ? script.createCachedData() : undefined;
    if (!cacheFile || !data || data.length <= bundle.cachedSize * 1.1) continue;
    bundle.cachedSize = data.length;
    // V8 trusts what it is given, so no one may ever read half a file.
    ifPossible(() => {
      writeFileSync(`${cacheFile}.${process.pid}`, Buffer.concat([stamp, data]), { flush: true });
      renameSync(`${cacheFile}.${process.pid}`, cacheFile);
    });
  }
}

/** What is in it gets run, so it must be this user's alone. On Windows, the temporary folder already is. */
function privateFolder(): string | undefined {
  return ifPossible(() => {
    const user = process.getuid?.();
    const folder = path.join(tmpdir(), `millrace-code-${user ?? 'cache'}`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = lstatSync(folder);
    return user === undefined || (uid === user && (mode & 0o077) === 0) ? folder : undefined;
  });
}

/** Without a cache, starting just takes longer. */
function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
