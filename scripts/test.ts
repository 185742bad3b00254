// `npm test`: format, lint, types and every test. `--portable` leaves out the tests that need Debian's programs.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { buildProduct } from './build/product.ts';
import { importAll } from './generated.ts';
import { findFiles } from './paths.ts';
import { provide, type Need } from './setup/needs.ts';
import { explainSetUpErrors } from './setup/system.js';
import { portableTests } from './testing/portable.ts';
import { runCheck, runMocha } from './testing/tools.ts';

explainSetUpErrors();
const { portable } = parseArgs({ options: { portable: { type: 'boolean' } } }).values;

const allFiles = findFiles('test/**/*.test.ts');
const files = portable ? await portableTests(allFiles) : allFiles;
if (portable) console.log(`Leaving out ${allFiles.length - files.length} test files that need Debian's programs.`);
else provide(...(await importAll<{ need: Need }>('test/needs/*.ts')).map(({ need }) => need));
await buildProduct();

const checks = await Promise.all([
  runCheck('prettier', '--check', '--log-level=warn', '.'),
  runCheck('oxlint', '--deny-warnings'),
  ...findFiles('tsconfig.json', 'client/**/tsconfig.json').map((project) =>
    runCheck('typescript', '--project', project),
  ),
]);

// The editor's tests share one VS Code and one browser, so they run in one process, beside all the others.
process.env.MILLRACE_EXTENSION = 'installed';
const inEditor = (file: string) => file.startsWith('test/e2e/');
const jobs = Math.max(2, availableParallelism() - 1);
// The first test waits for the editor to be installed, and VS Code may drop a click while it redraws.
const editorOptions = ['--timeout=240000', '--retries=1', '--require=./test/support/editor-failures.ts'];
const tests = await Promise.all([
  runMocha(['--parallel', `--jobs=${jobs}`, ...files.filter((file) => !inEditor(file))], { live: true }),
  runMocha([...editorOptions, ...files.filter(inEditor)], { live: false }),
]);

const results = [...tests, ...checks];
for (const { report } of results) process.stdout.write(report);
const total = (count: 'passed' | 'failed') => results.reduce((sum, result) => sum + result[count], 0);
console.log(`${total('passed')} passed, ${total('failed')} failed`);
process.exitCode = total('failed') === 0 ? 0 : 1;
