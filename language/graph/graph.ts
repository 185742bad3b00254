import type { Position } from '../source/lines.ts';
import type { IconName } from './draw/icons.ts';

/** A laid-out picture, as plain data. The webview and the SVG export both draw it, and neither moves anything. */
export interface Graph {
  readonly view: View;
  readonly title: string;
  /** In reading order; a frame comes before what it holds. */
  readonly nodes: readonly GraphNode[];
  readonly links: readonly GraphLink[];
  readonly slots: readonly Slot[];
  /** Things that only the outline lists, such as providers. */
  readonly undrawn?: readonly NodeContent[];
  /** The device types that it can be filtered by. */
  readonly devices?: readonly string[];
  /** The nodes and links of a traced route. */
  readonly lit?: readonly string[];
}

export type View = 'flow' | 'project' | 'enactor';
export type Tone = 'plain' | 'green' | 'blue' | 'purple' | 'orange' | 'teal' | 'yellow' | 'red';
export type Path = readonly (string | number)[];

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

/** Where something is written. */
export interface Place {
  readonly file: string;
  readonly path: Path;
  /** Its first token. */
  readonly at: Position;
  /** All the text that belongs to it. */
  readonly start: Position;
  readonly end: Position;
  /** It is drawn with its defaults, and `path` is where it would be written. */
  readonly isUnwritten?: boolean;
}

/** What a node says. */
export interface Look {
  readonly icon: IconName;
  readonly tone: Tone;
  /** What kind of thing it is, in words. */
  readonly kind: string;
  readonly title: string;
  readonly detail?: string;
  readonly chips?: readonly string[];
  readonly style?: 'dashed' | 'faded';
}

export type Role =
  | 'flow'
  | 'trigger'
  | 'section'
  | 'step'
  | 'choice'
  | 'handler'
  | 'response'
  | 'queue'
  | 'topic'
  | 'system'
  | 'application'
  | 'connector'
  | 'service'
  | 'provider'
  | 'decoration';

export interface NodeContent extends Look {
  /** The same from one version of the text to the next, for as long as the thing keeps its name or its rank. */
  readonly id: string;
  readonly role: Role;
  readonly shape: 'card' | 'terminal' | 'note' | 'pill' | 'frame' | 'lane' | 'boundary';
  readonly place?: Place;
  /** It is not declared: its place is just the first that names it. */
  readonly isImplied?: boolean;
  readonly parent?: string;
  /** Set on a node that can be collapsed. */
  readonly collapsed?: boolean;
  readonly inputs?: readonly string[];
  readonly outputs?: readonly string[];
  /** The queue whose depth it shows while running. */
  readonly queue?: { readonly connector?: string; readonly name: string };
  /** The flow that it stands for or hands over to, where that is drawn elsewhere. */
  readonly opens?: string;
}

export type GraphNode = NodeContent & Box;

export interface GraphLink {
  readonly id: string;
  readonly style: 'main' | 'side' | 'jump' | 'error';
  /** The corners of a square route, or the four points of a Bézier curve. */
  readonly points: readonly Point[];
  readonly curved?: boolean;
  readonly arrow?: boolean;
  readonly from?: string;
  readonly to?: string;
  readonly fromPort?: string;
  readonly toPort?: string;
  readonly label?: Point & { readonly text: string };
  readonly place?: Place;
}

/** A gap in a list of steps, where one can be put. */
export interface Slot extends Point {
  readonly list: Path;
  readonly index: number;
  /** Says where it is, such as "before charge". */
  readonly label: string;
  readonly isEmpty?: boolean;
}
