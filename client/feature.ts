import type { ExtensionContext } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';

/** Registers one part of the extension, and leaves what must be disposed of in `context.subscriptions`. */
export type Feature = (context: ExtensionContext, server: LanguageClient) => void;
