import { explainSetUpErrors } from '../../../scripts/setup/system.js';
import { builtFile } from '../../support/built.ts';

explainSetUpErrors();
// Checking that dist/ is fresh takes a moment, which must not fall into a measured start-up.
builtFile('cli.js');
const { run } = await import(`../cases/${process.argv[2]}.ts`);
process.send(await run(), () => process.exit());
