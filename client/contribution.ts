type Own = `millrace.${string}`;
type Entry = Readonly<Record<string, unknown>>;
type When = { readonly when?: string };

/**
 * A feature's share of the extension manifest, exported as `contributes` from its contributes.ts.
 * `npm run generate` merges them all into package.json. The keys are VS Code's contribution points.
 */
export interface Contribution {
  readonly activationEvents?: readonly string[];
  /** Becomes `configuration.properties`. */
  readonly settings?: Readonly<Record<Own, Entry>>;
  readonly commands?: readonly Command[];
  readonly menus?: Readonly<Record<string, readonly MenuItem[]>>;
  readonly keybindings?: readonly (When & { command: string; key: string; mac?: string })[];
  readonly views?: Readonly<Record<string, readonly (Entry & When & { id: Own; name: string })[]>>;
  readonly viewsContainers?: Readonly<Record<string, readonly { id: string; title: string; icon: string }[]>>;
  readonly viewsWelcome?: readonly (When & { view: string; contents: string })[];
  readonly breakpoints?: readonly (When & { language: string })[];
  readonly configurationDefaults?: Entry;
  readonly customEditors?: readonly Entry[];
  readonly debuggers?: readonly Entry[];
  readonly grammars?: readonly Entry[];
  readonly languages?: readonly Entry[];
  readonly walkthroughs?: readonly Entry[];
}

interface Command {
  readonly command: Own;
  readonly title: string;
  readonly category?: 'Millrace';
  readonly icon?: string;
  readonly enablement?: string;
}

interface MenuItem extends When {
  readonly command: string;
  readonly alt?: string;
  readonly group?: string;
}
