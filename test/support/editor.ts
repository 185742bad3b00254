import path from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { closeWindow, screenshotPath, sharedEditorServer } from './editor-server.ts';
import { temporaryFolder, type Files } from './temporary.ts';

/** Opens a VS Code window on a folder, or on a new one with these files. It takes seconds: share one in a test file. */
export async function openEditor(project: string | Files, server = sharedEditorServer()): Promise<Editor> {
  const folder = typeof project === 'string' ? project : temporaryFolder(project);
  const page = await (await server).openWindow(folder);
  await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
  return new Editor(page, folder);
}

/** A VS Code window, worked as a user would. */
export class Editor {
  readonly page: Page;
  readonly folder: string;

  constructor(page: Page, folder: string) {
    this.page = page;
    this.folder = folder;
  }

  /** Opens a file of the project by its relative path, and leaves the cursor in it. */
  async openFile(file: string): Promise<void> {
    const name = path.posix.basename(file);
    await this.#quickOpen(file);
    await this.pick(name);
    await this.page.locator('.editor-group-container.active .tab.active', { hasText: name }).waitFor();
  }

  /** Runs a command by its title in the palette, such as `Millrace: Open Diagram`. */
  async runCommand(title: string): Promise<void> {
    const item = this.#quickPickItem(title);
    // The palette lists the commands that applied when it opened, and a window that is still starting has few.
    for (let tries = 0; tries < 10; tries++) {
      await this.#quickOpen(`>${title}`);
      if (
        await item.waitFor({ timeout: 4000 }).then(
          () => true,
          () => false,
        )
      )
        break;
      await this.page.keyboard.press('Escape');
    }
    await item.click();
  }

  /** Chooses an item of the open quick pick. */
  async pick(label: string): Promise<void> {
    await this.#quickPickItem(label).click();
  }

  #quickPickItem(label: string): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row .label-name', { hasText: label }).first();
  }

  /** Moves the cursor. Both numbers count from 1. */
  async goTo(line: number, column = 1): Promise<void> {
    await this.#quickOpen(`:${line}:${column}`);
    // A key that is pressed before the row is there is lost.
    await this.pick(`line ${line}`);
    await this.statusBar.getByText(`Ln ${line}, Col ${column}`).waitFor();
  }

  /** The lines of text on show that hold this text. */
  line(text: string): Locator {
    return this.page.locator('.editor-instance .view-line', { hasText: text });
  }

  get statusBar(): Locator {
    return this.page.locator('.statusbar');
  }

  /** The page inside the webview that was opened last. */
  get webview(): FrameLocator {
    return this.page.locator('iframe.webview').last().contentFrame().frameLocator('#active-frame');
  }

  async setTheme(theme: 'light' | 'dark'): Promise<void> {
    await this.page.emulateMedia({ colorScheme: theme });
    await this.page.locator(`.monaco-workbench.${theme === 'dark' ? 'vs-dark' : 'vs'}`).waitFor();
    for (const frame of this.page.frames()) {
      try {
        const isWebview = (await frame.locator('body[data-vscode-theme-kind]').count()) > 0;
        if (isWebview) await frame.locator(`body.vscode-${theme}`).waitFor({ state: 'attached' });
      } catch (error) {
        // A walkthrough replaces its page when the theme changes.
        if (!frame.isDetached()) throw error;
      }
    }
  }

  /** Writes .vscode-test/screenshots/NAME-light.png and NAME-dark.png, and leaves the theme dark. */
  async screenshots(name: string): Promise<void> {
    for (const theme of ['light', 'dark'] as const) {
      await this.setTheme(theme);
      // Text is coloured again when the window is next idle.
      await this.page.evaluate(
        () => new Promise((resolve) => requestIdleCallback(() => requestAnimationFrame(resolve))),
      );
      await this.page.screenshot({ path: screenshotPath(`${name}-${theme}`) });
    }
  }

  close(): Promise<void> {
    return closeWindow(this.page);
  }

  /** Clicks, since a webview or a terminal that has the focus may keep a shortcut for itself. */
  async #quickOpen(text: string): Promise<void> {
    const input = this.page.locator('.quick-input-box input');
    if (!(await input.isVisible())) await this.page.locator('.command-center-center').click();
    await input.fill(text);
  }
}
