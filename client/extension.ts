import type { ExtensionContext } from 'vscode';

/** A feature registers what it offers, and leaves what must be disposed of in `context.subscriptions`. */
type Feature = (context: ExtensionContext) => void | Promise<void>;

const features: readonly Feature[] = [];

export async function activate(context: ExtensionContext): Promise<void> {
  await Promise.all(features.map((feature) => feature(context)));
}
