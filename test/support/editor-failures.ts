// A mocha plug-in. After an attempt that failed, it saves a picture of each open VS Code window.
import { openWindows, screenshotPath } from './editor-server.ts';

export const mochaHooks = {
  async afterEach() {
    const test = this.currentTest;
    if (test.state === 'passed') return;
    for (const [index, page] of [...openWindows].entries()) {
      const path = screenshotPath(`failed-${test.title.replace(/\W+/g, '-')}-${test.currentRetry()}-${index}`);
      const [saved] = await Promise.allSettled([page.screenshot({ path })]);
      if (saved.status === 'fulfilled') console.log(`      An attempt failed. The window is in ${path}`);
    }
  },
};
