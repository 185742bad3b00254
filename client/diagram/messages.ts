// What the extension host and the diagram's page say to each other.
import type { Action, Target } from '../../language/graph/edit/editing.ts';
import type { Spot } from '../../language/graph/places.ts';
import type { Activity, RunPath } from '../../runner/debug/protocol.ts';
import type { Picture, Requests, Subject, Versions } from '../../server/diagram/protocol.ts';

export type Options = Omit<Subject, 'uri'>;
export type Question = Exclude<keyof Requests, 'picture' | 'edit'>;

export interface Problem extends Spot {
  readonly severity: 'error' | 'warning';
  readonly message: string;
}

/** What the runner says, with each of its steps named by a URI. */
type Located<T extends Activity | RunPath> = Omit<T, 'steps'> & {
  readonly steps: readonly (T['steps'][number] & Spot)[];
};

/** What is shown on top of a picture. Null clears a part. */
export interface Overlay {
  readonly problems: readonly Problem[];
  readonly breakpoints: readonly Spot[];
  readonly paused: Spot | null;
  readonly activity: Located<Activity> | null;
  readonly run: Located<RunPath> | null;
}

export type ToPage =
  | { readonly type: 'picture'; readonly picture: Picture | null }
  | { readonly type: 'overlay'; readonly overlay: Partial<Overlay> }
  | { readonly type: 'cursor'; readonly spot: Spot }
  | { readonly type: 'edited'; readonly select?: Target; readonly version: number }
  | { readonly type: 'refused'; readonly message: string }
  | { readonly type: 'answer'; readonly id: number; readonly answer: unknown };

export type ToHost =
  | { readonly type: 'ready' | 'options'; readonly options: Options }
  | { readonly type: 'ask'; readonly id: number; readonly question: Question; readonly params: object }
  | { readonly type: 'edit'; readonly action: Action; readonly versions: Versions }
  | { readonly type: 'save' }
  /** Without `open`, it moves the cursor only in an editor that is on show. */
  | { readonly type: 'reveal'; readonly spot: Spot; readonly open?: boolean }
  | { readonly type: 'openFlow'; readonly name: string }
  | { readonly type: 'breakpoint'; readonly spot: Spot; readonly remove: readonly Spot[] }
  | { readonly type: 'export'; readonly format: 'svg' | 'png'; readonly base64: string };
