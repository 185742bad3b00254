import type { NodeContent } from '../../../language/graph/graph.ts';
import * as actions from './actions.ts';
import { Icon } from './controls.tsx';
import { Fields } from './fields.tsx';
import { describe, marksOf } from './marks.ts';
import { graphOf, state, update, useAnswer, useStore, type Item } from './store.ts';
import { TextInput } from './text-input.tsx';
import { canvas } from './viewport.ts';

export function Properties({ item }: { item: Item }) {
  const { place } = item;
  const target = place && !('isImplied' in item && item.isImplied) ? { file: place.file, path: place.path } : undefined;
  const form = useAnswer('form', target && { target });
  const problems = useStore((now) => marksOf(now, item.id)?.problems) ?? [];
  const body = form?.body;
  const title = 'title' in item ? item.title : 'the link';
  return (
    <>
      {problems.map(({ severity, message }, index) => (
        <p key={index} className={`problem as-${severity}`}>
          <Icon name={severity} /> {message}
        </p>
      ))}
      <div className="buttons">
        {body && target && (
          <button type="button" onClick={() => actions.openDrawer('properties', { file: target.file, path: body })}>
            <Icon name="arrow-swap" /> Map the body
          </button>
        )}
        {target &&
          form?.lists.map(({ label, path: list, index }) => (
            <button
              key={label}
              type="button"
              aria-label={`Add ${label.toLowerCase()}`}
              onClick={() => update({ palette: { into: { file: target.file, list, index, label: `to ${title}` } } })}
            >
              <Icon name="add" /> {label}
            </button>
          ))}
        {place && (
          <button type="button" onClick={() => actions.openText(item)}>
            Show the text
          </button>
        )}
      </div>
      {form?.name !== undefined && target && (
        <div className="field-line named">
          <span className="name">name</span>
          <TextInput
            label="name"
            text={form.name}
            commit={(name) => actions.edit({ kind: 'rename', ...target, name })}
          />
        </div>
      )}
      {form && target && <Fields key={JSON.stringify(target)} file={target.file} fields={form.fields} owner={title} />}
      {'role' in item && graphOf(state).view !== 'flow' && <Connections node={item} />}
    </>
  );
}

/** Links and ports are listed too, so that the keyboard can reach each of them. */
function Connections({ node }: { node: NodeContent }) {
  const { links } = useStore(graphOf);
  const own = links.filter(({ from, to }) => from === node.id || to === node.id);
  const link = (port: string) => actions.startLinking({ node: node.id, port }).then(() => canvas().focus());
  return (
    <>
      {Boolean(node.outputs?.length) && <h3>Outputs</h3>}
      {node.outputs?.map((port) => (
        <div key={port} className="buttons">
          <span className="spacer">{port}</span>
          <button
            type="button"
            aria-label={`Trace the route from ${port}`}
            onClick={() => actions.setOptions({ trace: { node: node.id, port } })}
          >
            <Icon name="milestone" /> Trace route
          </button>
          <button type="button" aria-label={`Link from ${port}`} onClick={() => void link(port)}>
            <Icon name="link" /> Link
          </button>
        </div>
      ))}
      {own.length > 0 && <h3>Links</h3>}
      {own.map((each) => (
        <button key={each.id} type="button" className="row" onClick={() => actions.select(each.id)}>
          {describe(each)}
        </button>
      ))}
    </>
  );
}
