import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../paths.ts';
import type { Bundle } from './bundle.ts';

const packageFolder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const legalFile = /^(licen[cs]e|notice|copying|thirdpartynotices)/i;

/** The licence and notices of every package of which some code is in a bundle. */
export function thirdPartyNotices(bundles: readonly Bundle[]): string {
  const inputs = bundles.flatMap((made) => Object.keys(made.inputs)).filter((input) => !input.includes(':'));
  const folders = new Set(inputs.flatMap((input) => packageFolder.exec(input) ?? []));
  const notices = new Set([...folders].map((folder) => noticeOf(path.join(root, folder))).sort());
  const preface = "Millrace includes the packages below, unchanged but for bundling. Each one's source is on npm.";
  return [preface, ...notices].join(`\n\n${'='.repeat(80)}\n\n`);
}

function noticeOf(folder: string): string {
  const read = (file: string) => readFileSync(path.join(folder, file), 'utf8').trim();
  const { name, version, license, author, homepage, repository } = JSON.parse(read('package.json'));
  const facts = { Licence: license, Author: author?.name ?? author, Source: repository?.url ?? repository ?? homepage };
  const heading = Object.entries(facts).flatMap(([label, fact]) => (fact ? `${label}: ${fact}` : []));
  const texts = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && legalFile.test(file.name),
  );
  return [[`${name} ${version}`, ...heading].join('\n'), ...texts.map((file) => read(file.name))].join('\n\n');
}
