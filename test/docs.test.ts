import assert from 'node:assert/strict';
import { existsSync, globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { loadProjects } from '../runner/host/load-project.ts';
import { judge } from '../runner/host/verdict.ts';
import { runTests } from '../runner/testing/suite.ts';
import { root } from '../scripts/paths.ts';
import { runCli } from './support/cli.ts';
import { temporaryFolder } from './support/temporary.ts';

// The reference is generated from examples that have tests of their own.
const pages = globSync(['*.md', 'docs/*.md', 'examples/*/*.md'], { cwd: root });

function blocksOf(text, language) {
  return Array.from(text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm')), (match) => match[1]);
}

/** An XML block that starts with its file's name in a comment lies beside the YAML ones. */
function namedXml(text) {
  return blocksOf(text, 'xml')
    .map((block) => [/^<!-- (\S+\.xml)/.exec(block)?.[1], block])
    .filter(([name]) => name);
}

function anchorsOf(file) {
  const headings = readFileSync(file, 'utf8').match(/^#+ .*/gm) ?? [];
  return headings.map((line) =>
    line
      .replace(/^#+ /, '')
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

describe('the docs', () => {
  const helps = new Map();

  async function helpOf(words) {
    const key = words.join(' ');
    if (!helps.has(key)) helps.set(key, (await runCli([...words, '--help'])).stdout);
    return helps.get(key);
  }

  for (const page of pages) {
    const text = readFileSync(path.join(root, page), 'utf8');

    it(`${page} has sound YAML, real commands and no broken link`, async () => {
      const files = blocksOf(text, 'yaml').map((block) => [/^# (\S+\.ya?ml)\b/m.exec(block)?.[1], block]);
      assert.ok(
        files.every(([name]) => name),
        'Each YAML block names its file in a comment.',
      );
      assert.equal(new Set(files.map(([name]) => name)).size, files.length, 'No two blocks have one name.');
      if (files.some(([name]) => name !== 'appSettings.yml')) {
        const folder = temporaryFolder(Object.fromEntries([...files, ...namedXml(text)]));
        assert.deepEqual(
          loadProjects(folder).flatMap((project) => judge(project).diagnostics),
          [],
        );
        for await (const { title, failures } of runTests(folder))
          assert.deepEqual(
            failures.map(({ message }) => message),
            [],
            title,
          );
      }

      for (const line of blocksOf(text, 'sh')
        .join('')
        .match(/^millrace .*/gm) ?? []) {
        const [, command, second] = line.split(' ');
        const words = /^Commands:/m.test(await helpOf([command])) ? [command, second] : [command];
        const help = await helpOf(words);
        assert.ok(help.startsWith(`Usage: millrace ${words.join(' ')}`), line);
        for (const option of line.match(/(?<= )--[a-z-]+/g) ?? []) assert.ok(help.includes(option), line);
      }

      for (const [, target, anchor] of text.matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)) {
        const file = path.join(root, target ? path.join(path.dirname(page), target) : page);
        assert.ok(existsSync(file), `${target} is missing`);
        if (anchor) assert.ok(anchorsOf(file).includes(anchor), `${target}#${anchor} is missing`);
      }
    });
  }
});
