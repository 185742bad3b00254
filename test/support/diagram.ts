import type { Locator } from 'playwright-core';
import type { Editor } from './editor.ts';

/** The diagram in a VS Code window, worked as a user would. */
export class DiagramPage {
  readonly editor: Editor;

  constructor(editor: Editor) {
    this.editor = editor;
  }

  /** Closes every editor, then opens a file with its diagram beside it. */
  async open(file: string): Promise<void> {
    await this.editor.runCommand('View: Close All Editors');
    await this.editor.openFile(file);
    await this.editor.runCommand('Millrace: Open Diagram');
    await this.find('.item').first().waitFor();
  }

  find(selector: string): Locator {
    return this.editor.webview.locator(selector);
  }

  /** A node, by the start of what a screen reader says of it, such as `HTTP call: charge`. */
  node(label: string): Locator {
    return this.find(`.grip[aria-label^=${JSON.stringify(label)}]`);
  }

  /** The same node, once it has a class such as `selected`, `paused` or `has-error`. */
  nodeThatIs(state: string, label: string): Locator {
    return this.find(`.item.${state} > .grip[aria-label^=${JSON.stringify(label)}]`);
  }

  button(name: string): Locator {
    return this.editor.webview.getByRole('button', { name, exact: true });
  }

  field(name: string): Locator {
    return this.editor.webview.getByRole('textbox', { name, exact: true });
  }

  async drag(from: Locator, to: Locator | { x: number; y: number }, whileHeld?: () => Promise<unknown>): Promise<void> {
    const { mouse } = this.editor.page;
    const start = await middleOf(from);
    const end = 'x' in to ? { x: start.x + to.x, y: start.y + to.y } : await middleOf(to);
    await mouse.move(start.x, start.y);
    await mouse.down();
    await mouse.move(start.x + 8, start.y + 8);
    await mouse.move(end.x, end.y, { steps: 3 });
    await whileHeld?.();
    await mouse.up();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.editor.page.keyboard.press(key);
  }
}

async function middleOf(locator: Locator) {
  const { x, y, width, height } = (await locator.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}
