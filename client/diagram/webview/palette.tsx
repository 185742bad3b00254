import { useState, type KeyboardEvent, type PointerEvent } from 'react';
import type { PaletteItem } from '../../../language/graph/edit/editing.ts';
import { add, startPlacing } from './actions.ts';
import { classes, Tile } from './controls.tsx';
import { aimAt, applyToolAt, onDrag } from './drag.ts';
import { cycle } from './keyboard.ts';
import { update, useAnswer, type State } from './store.ts';
import { canvas, toGraphPoint } from './viewport.ts';

export function Palette({ into, onRight }: NonNullable<State['palette']>) {
  const [filter, setFilter] = useState('');
  const [active, setActive] = useState<string>();
  const isForSteps = !into || !['handlers', 'choose'].includes(String(into.list.at(-1)));
  const all = useAnswer('palette', { list: isForSteps ? undefined : into.list }) ?? [];
  const mentions = (text: string) => text.toLowerCase().includes(filter.trim().toLowerCase());
  const named = all.filter(({ title, name }) => mentions(`${title} ${name}`));
  const items = named.length > 0 ? named : all.filter(({ description }) => mentions(description));
  const current = items.find(({ name }) => name === active) ?? items[0];

  function onKey(event: KeyboardEvent): void {
    if (event.key === 'Enter' && current) add(current);
    else if (event.key === 'Escape') {
      update({ palette: undefined });
      canvas().focus();
    } else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      const next = cycle(items, current, event.key === 'ArrowUp' ? -1 : 1);
      setActive(next?.name);
      document.getElementById(idOf(next))?.scrollIntoView({ block: 'nearest' });
    } else return;
    event.preventDefault();
  }

  return (
    <div className={classes('popup palette', onRight && 'on-right')} role="dialog" aria-label="Palette">
      <input
        autoFocus
        role="combobox"
        aria-expanded
        aria-controls="offers"
        aria-activedescendant={idOf(current)}
        aria-label="What to add"
        placeholder={into ? `Add ${into.label}` : 'Pick one, or drag it in'}
        value={filter}
        onChange={({ target }) => setFilter(target.value)}
        onKeyDown={onKey}
      />
      <div id="offers" role="listbox" aria-label="What can be added">
        {[...Map.groupBy(items, ({ group }) => group)].map(([group, members]) => (
          <div key={group} role="group" aria-label={group}>
            <h3 aria-hidden>{group}</h3>
            {members.map((item) => (
              <div
                key={item.name}
                id={idOf(item)}
                className="row"
                role="option"
                aria-selected={item === current}
                aria-label={item.title}
                onPointerEnter={() => setActive(item.name)}
                onClick={() => add(item)}
                onPointerDown={(event) => isForSteps && dragIn(event, item)}
              >
                <Tile {...item} />
                {item.title}
              </div>
            ))}
          </div>
        ))}
      </div>
      <p className="quiet">{current?.description.replaceAll('`', '') ?? 'Nothing matches.'}</p>
    </div>
  );
}

const idOf = (item?: PaletteItem) => `offer-${item?.name.replace(' ', '-')}`;

function dragIn(event: PointerEvent, item: PaletteItem): void {
  onDrag(event, {
    label: item.title,
    start() {
      update({ palette: undefined });
      if (item.inList) startPlacing(item);
    },
    move: aimAt,
    drop: (client) => (item.inList ? applyToolAt(client) : add(item, toGraphPoint(client))),
  });
}
