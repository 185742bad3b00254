import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../paths.ts';

export interface Result {
  readonly passed: number;
  readonly failed: number;
  /** What is left to print when all has run. */
  readonly report: string;
}

/** A check is not a test, so it counts only when it fails. */
export async function runCheck(tool: string, ...args: string[]): Promise<Result> {
  const { succeeded, output } = await runTool(tool, args, false);
  const title = [tool, ...args].join(' ');
  return { passed: 0, failed: succeeded ? 0 : 1, report: succeeded ? `✔ ${title}\n` : `✘ ${title}\n${output}\n` };
}

export async function runMocha(args: readonly string[], { live }: { live: boolean }): Promise<Result> {
  const { succeeded, output } = await runTool('mocha', ['--no-color', ...args], live);
  const count = (word: string) => Number([...output.matchAll(new RegExp(`^  (\\d+) ${word}`, 'gm'))].at(-1)?.[1] ?? 0);
  const failed = Math.max(count('failing') + count('pending'), succeeded ? 0 : 1);
  return { passed: count('passing'), failed, report: live ? '' : output };
}

/** Runs a package's command with Node, since its shim in node_modules/.bin needs a shell on Windows. */
async function runTool(name: string, args: readonly string[], live: boolean) {
  const folder = path.join(root, 'node_modules', name);
  const { bin } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const script = path.join(folder, typeof bin === 'string' ? bin : Object.values<string>(bin)[0]!);
  const child = spawn(process.execPath, [script, ...args], { cwd: root, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (live) process.stdout.write(text);
    });
  }
  const [code] = await once(child, 'close');
  return { succeeded: code === 0, output };
}
