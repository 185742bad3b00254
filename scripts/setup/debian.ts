import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { findProgram, install, SetUpError } from './system.js';

/** While this script exits with 101, Debian's packages do not start their services. */
const servicePolicy = '/usr/sbin/policy-rc.d';

/** Installs those of the packages that are missing, in one batch. Only root can; anyone else is told the command. */
export function installDebianPackages(packages: readonly string[]): void {
  const missing = packages.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  const names = missing.join(' ');
  if (!findProgram('apt-get'))
    throw new SetUpError(
      `These tests need Debian or Ubuntu, with the packages ${names}. The rest run with: npm test -- --portable`,
    );
  if (process.getuid?.() !== 0) {
    throw new SetUpError(`The tests need more programs. Run: sudo apt-get install --no-install-recommends ${names}`);
  }

  console.error(`Installing ${names} with apt-get`);
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  // Waits for another installer. Skipping dpkg's flush after each file makes it several times quicker.
  const settings = ['-o', 'DPkg::Lock::Timeout=300', '-o', 'Dpkg::Options::=--force-unsafe-io'];
  withoutStartingServices(() => {
    install('apt-get', ['update'], options);
    install('apt-get', ['install', '--yes', '--no-install-recommends', ...settings, ...missing], options);
  });
}

function isInstalled(name: string): boolean {
  const query = spawnSync('dpkg-query', ['--show', '--showformat=${db:Status-Status}', name], { encoding: 'utf8' });
  return query.stdout === 'installed';
}

function withoutStartingServices(work: () => void): void {
  // A policy that is already there is the administrator's, and stays.
  if (existsSync(servicePolicy)) return work();
  writeFileSync(servicePolicy, '#!/bin/sh\nexit 101\n', { mode: 0o755 });
  try {
    work();
  } finally {
    rmSync(servicePolicy);
  }
}
