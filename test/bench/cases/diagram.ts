// The diagram in real VS Code, with no GPU. Times are read from the pages' own clocks.
import { DiagramPage } from '../../support/diagram.ts';
import { openEditor } from '../../support/editor.ts';
import { chainsOf } from '../../support/estates.ts';
import { median } from '../support/measure.ts';
import type { Result } from '../support/results.ts';

const steps = [
  '{ http: { url: "https://example.com/${request.path}" }, handlers: [{ status: 5xx, retry: { count: 3 } }] }',
  '{ when: request.method == "POST", publish: { queue: work } }',
  '{ sql: select 1 }',
  '{ wait: 1s }',
];
const flow = `flows:
  long:
    trigger: { http: { path: /long } }
    steps:
      - log: A
${Array.from({ length: 49 }, (_, n) => `      - ${steps[n % steps.length]}\n`).join('')}`;

/** Notes when the next such event reaches the window. */
function noteNext(page, type) {
  return page.evaluate(
    (name) => addEventListener(name, () => (window.noted = Date.now()), { capture: true, once: true }),
    type,
  );
}

/** From a key press to the frame that shows it. */
async function redraw({ editor }, canvas, key) {
  await canvas.evaluate((element) => {
    window.drawn = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
      });
      observer.observe(element.querySelector('.react-flow__nodes'), {
        subtree: true,
        characterData: true,
        childList: true,
      });
    });
  });
  await noteNext(editor.page, 'keydown');
  await editor.page.keyboard.press(key);
  return (await canvas.evaluate(() => window.drawn)) - (await editor.page.evaluate(() => window.noted));
}

/** From the click on Open Diagram to the first node on the screen. */
async function opening(diagram, file) {
  const { editor } = diagram;
  await editor.runCommand('View: Close All Editors');
  await editor.openFile(file);
  const button = editor.page.getByRole('button', { name: /^Open Diagram/ });
  await button.waitFor();
  await noteNext(editor.page, 'click');
  await button.click();
  await diagram.find('.item').first().waitFor();
  const drawn = await diagram
    .find('#canvas')
    .evaluate(() => performance.timeOrigin + performance.getEntriesByName('drawn')[0].startTime);
  return drawn - (await editor.page.evaluate(() => window.noted));
}

/** Frames a second, while the wheel turns in every frame. */
function panning(diagram) {
  return diagram.find('.react-flow__pane').evaluate(async (pane) => {
    const [frames, start] = [120, performance.now()];
    for (let frame = 0; frame < frames; frame++) {
      const delta = frame < frames / 2 ? 12 : -12;
      pane.dispatchEvent(new WheelEvent('wheel', { deltaX: delta, deltaY: delta, bubbles: true, cancelable: true }));
      await new Promise(requestAnimationFrame);
    }
    return (1000 * frames) / (performance.now() - start);
  });
}

export async function run(): Promise<Result[]> {
  const editor = await openEditor({ 'long.flow.yaml': flow, 'estate.xml': chainsOf(200) });
  try {
    const diagram = new DiagramPage(editor);
    await diagram.open('long.flow.yaml');
    await editor.line('log: A').click();
    await editor.goTo(5, 15);
    const [redraws, openings] = [[], []];
    for (let count = 0; count < 16; count++)
      redraws.push(await redraw(diagram, diagram.find('#canvas'), count % 2 ? 'Backspace' : '1'));
    await editor.runCommand('File: Revert File');
    for (let count = 0; count < 3; count++) openings.push(await opening(diagram, 'estate.xml'));
    const near = await panning(diagram);
    await diagram.button('Fit').click();
    await diagram.find('#canvas.far').waitFor();
    const far = await panning(diagram);
    return [
      { measure: 'Key press to redrawn, 50 steps', unit: 'ms', millrace: median(redraws), target: { atMost: 100 } },
      { measure: 'Opening, 1,000 Enactor nodes', unit: 'ms', millrace: median(openings), target: { atMost: 1000 } },
      { measure: 'Panning them, close up', unit: 'frames/s', millrace: near, target: { atLeast: 50 } },
      { measure: 'Panning them, all in sight', unit: 'frames/s', millrace: far, target: { atLeast: 50 } },
    ];
  } finally {
    await editor.close();
  }
}
