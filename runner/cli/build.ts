import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { buildContents } from '../build/contents.ts';
import { pastBuilds, rememberBuild } from '../build/history.ts';
import { writeBuild } from '../build/output-folder.ts';
import type { BuildRecord } from '../build/record.ts';
import { SetupError } from '../engine/failure.ts';
import { findingLine } from '../host/finding.ts';
import { loadProject } from '../host/load-project.ts';
import { judge, type Verdict } from '../host/verdict.ts';

export interface BuildFlags {
  readonly env?: string;
  readonly out?: string;
  readonly proceed?: boolean;
  readonly history?: boolean;
  readonly json?: boolean;
}

export async function build(path: string, flags: BuildFlags): Promise<number> {
  const project = loadProject(path, { environment: flags.env });
  if (flags.history) {
    const builds = pastBuilds(project.folder);
    console.log(
      flags.json ? JSON.stringify(builds) : builds.map(historyEntry).join('\n') || 'There have been no builds yet.',
    );
    return 0;
  }
  const verdict = judge(project);
  const findings = verdict.diagnostics;
  if (!flags.json) for (const finding of findings) console.error(findingLine(finding));
  const folder = resolve(flags.out ?? join(project.folder, 'build'));
  const ending = await attemptBuild(verdict, folder, flags);
  const record = { time: new Date().toISOString(), environment: flags.env, folder, findings, ...ending };
  rememberBuild(project.folder, record);
  if (flags.json) console.log(JSON.stringify(record));
  else if (record.outcome === 'built')
    console.log([`Built ${folder}. Start it with: node start.cjs`, ...record.notes].join('\n'));
  else console.error(record.notes.join('\n'));
  return record.outcome === 'built' ? 0 : 1;
}

async function attemptBuild(
  verdict: Verdict,
  folder: string,
  flags: BuildFlags,
): Promise<Pick<BuildRecord, 'outcome' | 'notes'>> {
  if (!verdict.canProceed)
    return { outcome: 'failed', notes: ['Nothing was built: an error in a project-wide part must be fixed first.'] };
  if (verdict.diagnostics.length > 0 && !flags.proceed && !(await agreesToProceed(flags))) {
    return { outcome: 'held', notes: ['Nothing was built. Fix these, or add --proceed.'] };
  }
  try {
    const contents = buildContents(verdict);
    writeBuild(folder, contents);
    const faulty = [...verdict.faultyFlows].map(
      (flow) => `The flow ${flow} has errors: it consumes nothing and answers 503.`,
    );
    return { outcome: 'built', notes: [...faulty, ...contents.notes] };
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return { outcome: 'failed', notes: [error.message] };
  }
}

async function agreesToProceed({ json }: BuildFlags): Promise<boolean> {
  if (json || !process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question('Proceed with the build? [y/N] ').catch(() => '');
  terminal.close();
  return /^y/i.test(answer.trim());
}

function historyEntry({ time, outcome, environment, folder, findings, notes }: BuildRecord): string {
  const details = [...findings.map(findingLine), ...notes].map((line) => `    ${line}`);
  return [`${time}  ${outcome.padEnd(6)}  ${folder}${environment ? ` (${environment})` : ''}`, ...details].join('\n');
}
