import assert from 'node:assert/strict';
import { runCli } from '../../support/cli.ts';

/** The help of a command and of all those under it, by their words. */
async function helpOf(words: string[]): Promise<[string, string][]> {
  const { stdout } = await runCli([...words, '--help']);
  const listed = /^Commands:\n((?: .*\n)+)/m.exec(stdout)?.[1].match(/(?<=^ {2})(?!help\b)[\w-]+/gm) ?? [];
  const pages: [string, string][] = [[['millrace', ...words].join(' '), stdout]];
  for (const name of listed) pages.push(...(await helpOf([...words, name])));
  return pages;
}

describe('--help', () => {
  it('gives an example of each command, with only the options that it lists', async () => {
    const pages = await helpOf([]);
    assert.ok(pages.some(([command]) => command === 'millrace queue replay'));
    for (const [command, text] of pages) {
      const [described, example = ''] = text.split('\nExample:\n');
      assert.ok(example.trim().startsWith(command), `${command} --help has no example of its own.`);
      if (described.includes('Commands:')) continue;
      for (const option of example.match(/--[\w-]+/g) ?? [])
        assert.ok(described.includes(option), `${command} ${option}`);
    }
  });
});
