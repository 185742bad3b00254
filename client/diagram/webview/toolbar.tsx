import { useState } from 'react';
import type { View } from '../../../language/graph/graph.ts';
import { openDrawer, openPalette, selectAndShow, setOptions } from './actions.ts';
import { showsMinimap } from './canvas.tsx';
import { Icon, IconButton } from './controls.tsx';
import { exportAs } from './export.ts';
import { cycle } from './keyboard.ts';
import { matchesOf } from './marks.ts';
import { graphOf, state, update, useStore, type State } from './store.ts';
import { canvas, fit, show, zoomBy } from './viewport.ts';

const viewNames: Record<View, string> = { flow: 'Flows', project: 'Project', enactor: 'Connections' };

export function Toolbar() {
  const views = useStore(({ picture }) => picture?.views) ?? [];
  const view = useStore((now) => graphOf(now).view);
  const devices = useStore((now) => graphOf(now).devices) ?? [];
  const device = useStore(({ options }) => options.device);
  const isAdding = useStore(({ palette }) => Boolean(palette));
  const isSearching = useStore(({ search }) => search !== undefined);
  return (
    <div className="toolbar" role="toolbar" aria-label="Diagram">
      <button
        type="button"
        className="primary"
        aria-expanded={isAdding}
        title="Add (A)"
        onClick={() => (isAdding ? update({ palette: undefined }) : openPalette())}
      >
        <Icon name="add" /> Add
      </button>
      {views.length > 1 && (
        <div className="segments">
          {views.map((each) => (
            <button key={each} type="button" aria-pressed={each === view} onClick={() => setOptions({ view: each })}>
              {viewNames[each]}
            </button>
          ))}
        </div>
      )}
      {(devices.length > 0 || device) && (
        <select
          aria-label="Device type"
          value={device ?? ''}
          onChange={({ target }) => setOptions({ device: target.value || undefined })}
        >
          <option value="">All devices</option>
          {[...new Set([...devices, device ?? devices[0]])].map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      )}
      <span className="spacer" />
      <IconButton
        icon="search"
        label="Search"
        shortcut="/"
        aria-pressed={isSearching}
        onClick={() => update({ search: isSearching ? undefined : '' })}
      />
      <DrawerButton drawer="outline" icon="list-tree" label="Outline" />
      <DrawerButton drawer="properties" icon="settings" label="Properties" />
      <ExportMenu />
    </div>
  );
}

function DrawerButton({ drawer, ...look }: { drawer: State['drawer']; icon: 'list-tree' | 'settings'; label: string }) {
  const isOpen = useStore((now) => now.drawer === drawer);
  return <IconButton {...look} aria-pressed={isOpen} onClick={() => openDrawer(isOpen ? undefined : drawer)} />;
}

function ExportMenu() {
  const [isOpen, setOpen] = useState(false);
  return (
    <div
      className="menu-anchor"
      onBlur={({ currentTarget, relatedTarget }) => setOpen(isOpen && currentTarget.contains(relatedTarget))}
    >
      <IconButton icon="export" label="Export" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)} />
      {isOpen && (
        <div className="popup menu">
          {(['svg', 'png'] as const).map((format) => (
            <button
              key={format}
              type="button"
              className="row"
              onClick={() => void exportAs(format).then(() => setOpen(false))}
            >
              Export as {format.toUpperCase()}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

export function ZoomTools() {
  const hasMinimap = useStore(showsMinimap);
  return (
    <div className="zoom-tools" role="toolbar" aria-label="Zoom">
      <IconButton icon="zoom-out" label="Zoom out" shortcut="-" onClick={() => zoomBy(0.8)} />
      <IconButton icon="zoom-in" label="Zoom in" shortcut="+" onClick={() => zoomBy(1.25)} />
      <IconButton icon="screen-full" label="Fit" shortcut="0" onClick={() => fit(graphOf(state))} />
      <IconButton
        icon="map"
        label="Minimap"
        aria-pressed={hasMinimap}
        onClick={() => update({ minimap: !hasMinimap })}
      />
    </div>
  );
}

export function Search() {
  const search = useStore((now) => now.search);
  const matches = useStore(matchesOf);
  if (search === undefined) return null;
  const ids = [...new Set(matches.map(({ id, role, parent }) => (role === 'decoration' ? parent : id)))];
  const next = (by: number) => selectAndShow(cycle(ids, state.selected, by));
  const close = () => {
    update({ search: undefined });
    canvas().focus();
  };
  return (
    <div className="popup search" role="search">
      <input
        autoFocus
        aria-label="Search the diagram"
        placeholder="Search"
        value={search}
        onChange={({ target }) => {
          update({ search: target.value });
          show(matchesOf(state)[0]);
        }}
        onKeyDown={({ key, shiftKey }) => (key === 'Enter' ? next(shiftKey ? -1 : 1) : key === 'Escape' && close())}
      />
      <span className="quiet" role="status">
        {search && `${matches.length} found`}
      </span>
      <IconButton icon="arrow-up" label="Previous match" onClick={() => next(-1)} />
      <IconButton icon="arrow-down" label="Next match" onClick={() => next(1)} />
      <IconButton icon="close" label="Close search" onClick={close} />
    </div>
  );
}
