// What the diagram can ask for, and what it gets back. All of it is plain data.
import type { TextEdit } from '../../source/span.ts';
import type { Graph, Look, Path, Point } from '../graph.ts';

export interface Target {
  readonly file: string;
  readonly path: Path;
}

/** One end of a link: a node, and one of its ports if it has any. */
export interface End {
  readonly node: string;
  readonly port?: string;
}

export type Action =
  | (Target & { readonly kind: 'insert'; readonly index: number; readonly item: string })
  | (Target & { readonly kind: 'move'; readonly list: Path; readonly index: number })
  | (Target & { readonly kind: 'remove' })
  | (Target & { readonly kind: 'set'; readonly text: string })
  | (Target & { readonly kind: 'rename'; readonly name: string })
  /** Writes an example of a field that is missing, or one more member of a list or map. */
  | (Target & { readonly kind: 'grow' })
  /** Gives a body the fields of a sample that it lacks. */
  | (Target & { readonly kind: 'adopt'; readonly sample: string })
  | (Target & { readonly kind: 'position'; readonly to: Point })
  | { readonly kind: 'create'; readonly item: string; readonly at?: Point }
  | { readonly kind: 'link'; readonly from: End; readonly to: End };

export interface Change {
  readonly file: string;
  /** One with no `file` is to that of the change. */
  readonly edits: readonly (TextEdit & { readonly file?: string })[];
  /** What to select once the edits are made. */
  readonly select?: Path;
}

export interface PaletteItem extends Pick<Look, 'icon' | 'tone' | 'title'> {
  readonly name: string;
  readonly group: string;
  readonly description: string;
  /** It goes in a list; the others stand by themselves. */
  readonly inList?: boolean;
}

export interface Form {
  /** The name of a flow or connector: the key that it stands under. */
  readonly name?: string;
  readonly fields: readonly Field[];
  /** Lists that are drawn and not shown as fields, which the palette can add to. */
  readonly lists: readonly { readonly label: string; readonly path: Path; readonly index: number }[];
  /** The `body` that the mapping panel can fill. */
  readonly body?: Path;
}

export interface Field {
  readonly name: string;
  readonly path: Path;
  readonly description: string;
  readonly isWritten: boolean;
  readonly required?: boolean;
  /** It is shown even while it is empty. */
  readonly isUsual?: boolean;
  /** The user chooses its name. */
  readonly renamable?: boolean;
  /** A field is typed in, or holds others, or (as an empty `body` does) may become either. */
  readonly input?: Input;
  readonly fields?: readonly Field[];
  /** It can be given one more member. */
  readonly grows?: boolean;
}

export interface Input {
  readonly text: string;
  readonly placeholder?: string;
  /** The only values that it takes. */
  readonly options?: readonly string[];
  readonly suggestions?: readonly string[];
  readonly secret?: boolean;
}

export interface ViewOptions {
  readonly collapsed?: readonly string[];
  /** Shows only what runs on this device type. */
  readonly device?: string;
  /** Lights the route that leaves by this output. */
  readonly trace?: End;
}

/** One view of one version of the text. An edit that cannot be made throws `EditRefused`. */
export interface Diagram {
  graph(options: ViewOptions): Graph | Promise<Graph>;
  palette(list?: Path): PaletteItem[];
  form(target: Target): Form;
  /** Every end that a link from here may legally go to. */
  linkTargets(graph: Graph, from: End): End[];
  edit(graph: Graph, action: Action): Change;
}
