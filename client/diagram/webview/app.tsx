import type { KeyboardEvent } from 'react';
import { startsWith } from '../../../language/graph/places.ts';
import { openDrawer, setOptions } from './actions.ts';
import { Canvas } from './canvas.tsx';
import { classes, Icon, IconButton, Tile } from './controls.tsx';
import { post } from './host.ts';
import { MappingPanel } from './mapping.tsx';
import { describe, marksOf } from './marks.ts';
import { Outline } from './outline.tsx';
import { Palette } from './palette.tsx';
import { Properties } from './properties.tsx';
import { graphOf, nodeOf, selectedItem, update, useStore, type State } from './store.ts';
import { Search, Toolbar, ZoomTools } from './toolbar.tsx';

export function App() {
  const palette = useStore((now) => now.palette);
  return (
    <>
      <Toolbar />
      <div className="work">
        <main>
          {palette && <Palette key={String(palette.into?.list)} {...palette} />}
          <Search />
          <Canvas />
          <Emptiness />
          <Banners />
          <ZoomTools />
        </main>
        <Drawer />
      </div>
      <p id="keys" hidden>
        Arrow keys select. Enter opens the properties. A adds, M moves, L links, Delete deletes, and O opens the
        outline.
      </p>
      <Announcer />
    </>
  );
}

function Emptiness() {
  const picture = useStore((now) => now.picture);
  if (picture === undefined || picture?.graph.nodes.length) return null;
  return (
    <p className="emptiness">
      {picture ? 'Nothing here yet. Start with Add.' : 'This file is not a flow file or an Enactor diagram.'}
    </p>
  );
}

function Banners() {
  const [stale, notice, tool] = [
    useStore((now) => now.stale),
    useStore((now) => now.notice),
    useStore((now) => now.tool?.kind),
  ];
  const [run, trace] = [
    useStore(({ overlay }) => overlay.run),
    useStore((now) => graphOf(now).lit && now.options.trace),
  ];
  const overlay = useStore((now) => now.overlay);
  return (
    <div className="banners">
      {stale && (
        <p className="banner as-warning late" role="status">
          <Icon name="warning" />
          <span>
            <b>Out of date.</b> {stale.message}
          </span>
          <button type="button" onClick={() => post({ type: 'reveal', spot: stale, open: true })}>
            Line {stale.line + 1}
          </button>
        </p>
      )}
      {notice && (
        <p className="banner as-warning" role="alert">
          <Icon name="info" />
          <span>{notice}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => update({ notice: undefined })} />
        </p>
      )}
      {tool && (
        <p className="banner" role="status">
          <span>
            {tool === 'link' ? 'Pick what to link to' : 'Pick a gap'}, or use the arrow keys and Enter. Escape cancels.
          </span>
        </p>
      )}
      {(run || trace) && (
        <p className="banner" role="status">
          <Icon name="milestone" />
          <span>{trace ? `The route from ${nodeOf(trace.node)?.title}.${trace.port}` : run?.title}</span>
          <IconButton
            icon="close"
            label="Show everything"
            onClick={() => (trace ? setOptions({ trace: undefined }) : update({ overlay: { ...overlay, run: null } }))}
          />
        </p>
      )}
    </div>
  );
}

function Drawer() {
  const [drawer, mapping, item] = [
    useStore((now) => now.drawer),
    useStore((now) => now.mapping),
    useStore(selectedItem),
  ];
  const isStale = useStore(({ stale }) => Boolean(stale));
  if (!drawer) return null;
  const node = drawer === 'properties' && item && 'role' in item ? item : undefined;
  const isMapping =
    mapping &&
    item?.place &&
    startsWith(mapping.path, item.place.path) &&
    mapping.path.length - item.place.path.length < 3;
  const name = drawer === 'outline' ? 'Outline' : isMapping ? 'Mapping' : 'Properties';
  const close = () => openDrawer(isMapping ? 'properties' : undefined);
  return (
    <aside
      id="drawer"
      className={classes(isMapping && 'wide')}
      aria-label={name}
      tabIndex={-1}
      onKeyDown={({ key }: KeyboardEvent) => key === 'Escape' && close()}
    >
      <header>
        {node && <Tile {...node} />}
        <h2>{node?.title ?? (drawer === 'properties' && item ? describe(item) : name)}</h2>
        <span className="quiet spacer">{isMapping ? name : node?.kind !== node?.title && node?.kind}</span>
        <IconButton icon="close" label={`Close ${name.toLowerCase()}`} onClick={close} />
      </header>
      <div className="drawer-body" inert={isStale}>
        {drawer === 'outline' ? (
          <Outline />
        ) : isMapping ? (
          <MappingPanel target={mapping} />
        ) : item ? (
          <Properties key={JSON.stringify(item.place?.path)} item={item} />
        ) : (
          <p className="quiet">Select something to see its properties.</p>
        )}
      </div>
    </aside>
  );
}

/** The canvas keeps the focus, so a screen reader is told what is selected or aimed at. */
function Announcer() {
  return (
    <p className="unseen" aria-live="polite" data-announcer>
      {useStore(announcement)}
    </p>
  );
}

function announcement(now: State): string {
  const { tool } = now;
  if (tool?.kind === 'place' && tool.aim) return `In ${tool.aim.list[1]}, ${tool.aim.label}`;
  if (tool?.kind === 'link' && tool.aim) return `To ${nodeOf(tool.aim.node)?.title} ${tool.aim.port ?? ''}`;
  const item = selectedItem(now);
  return item ? describe(item, marksOf(now, item.id)) : '';
}
