import { useState } from 'react';
import type { Target } from '../../../language/graph/edit/editing.ts';
import type { MappedField, Samples, Source } from '../../../language/graph/edit/mapping.ts';
import type { Path, Point } from '../../../language/graph/graph.ts';
import { samePath } from '../../../language/graph/places.ts';
import { edit } from './actions.ts';
import { classes, IconButton } from './controls.tsx';
import { onDrag } from './drag.ts';
import { useAnswer } from './store.ts';
import { TextInput } from './text-input.tsx';

/** Samples may hold real data, so they last only as long as the page, and are never written anywhere. */
const samplesByFlow = new Map<unknown, Samples>();

const fieldAt = ({ x, y }: Point) =>
  document.elementFromPoint(x, y)?.closest<HTMLElement>('[data-field]')?.dataset.field;
const flattened = (sources: readonly Source[]): Source[] =>
  sources.flatMap((each) => [each, ...flattened(each.fields)]);

/** Variables on the left, the body's fields on the right, and below them what the body comes to. */
export function MappingPanel({ target }: { target: Target }) {
  const { file } = target;
  const [samples, setSamples] = useState(samplesByFlow.get(target.path[1]) ?? {});
  const [sampleOf, setSampleOf] = useState('request.body');
  const [shape, setShape] = useState('');
  const [held, setHeld] = useState<Source>();
  const [over, setOver] = useState<string>();
  const mapping = useAnswer('mapping', { target, samples });
  if (!mapping) return null;

  function map(source: Source, path: Path): void {
    const { text = '' } = mapping?.targets.find((field) => samePath(field.path, path)) ?? {};
    // A sentence or a body in XML is added to, and a plain value or a lone expression replaced.
    const kept = /[\s<]/.test(text.replace(/^\$\{[^}]*\}$/, '')) ? text : '';
    edit({ kind: 'set', file, path, text: `${kept}\${${source.expression}}` });
    setHeld(undefined);
  }
  function sample(text: string): void {
    const changed = { ...samples, [sampleOf]: text };
    samplesByFlow.set(target.path[1], changed);
    setSamples(changed);
  }
  const grab = (source: Source) => ({
    'aria-pressed': held?.expression === source.expression,
    onClick: () => setHeld(held?.expression === source.expression ? undefined : source),
    onPointerDown: (event: Parameters<typeof onDrag>[0]) =>
      onDrag(event, {
        label: source.expression,
        move: (client) => setOver(fieldAt(client)),
        drop(client) {
          const field = fieldAt(client);
          if (field) map(source, JSON.parse(field));
          setOver(undefined);
        },
      }),
  });

  return (
    <div className="mapping">
      <section aria-label="Variables">
        <h3>Variables</h3>
        <div className="scroller">
          {mapping.sources.map((source) => (
            <SourceRow key={source.name} source={source} depth={0} samples={samples} grab={grab} />
          ))}
        </div>
        <select
          aria-label="Variable to give a sample of"
          value={sampleOf}
          onChange={(event) => setSampleOf(event.target.value)}
        >
          {flattened(mapping.sources).map(
            ({ expression, takesSample }) =>
              takesSample && (
                <option key={expression} value={expression}>
                  Sample of {expression}
                </option>
              ),
          )}
        </select>
        <textarea
          aria-label={`Sample of ${sampleOf}`}
          placeholder="Paste JSON or XML"
          spellCheck={false}
          value={samples[sampleOf] ?? ''}
          onChange={(event) => sample(event.target.value)}
        />
        {mapping.problems[sampleOf] && <p className="problem as-error">{mapping.problems[sampleOf]}</p>}
      </section>
      <section aria-label="Body">
        <h3>Body</h3>
        <div className="scroller">
          {mapping.targets.map((field) => {
            const key = JSON.stringify(field.path);
            return <TargetRow key={key} file={file} field={field} isOver={over === key} held={held} map={map} />;
          })}
        </div>
        <button
          type="button"
          disabled={!shape.trim()}
          onClick={() => edit({ kind: 'adopt', ...target, sample: shape })}
        >
          Add the fields of this sample
        </button>
        <textarea
          aria-label="Sample of the body to send"
          placeholder="Paste JSON or XML"
          spellCheck={false}
          value={shape}
          onChange={(event) => setShape(event.target.value)}
        />
      </section>
      <section className="preview">
        <h3>Preview</h3>
        <pre className="scroller" role="status" aria-label="Preview" tabIndex={0}>
          {mapping.preview}
        </pre>
      </section>
    </div>
  );
}

interface SourceProps {
  readonly source: Source;
  readonly depth: number;
  readonly samples: Samples;
  grab(source: Source): object;
}

function SourceRow({ source, depth, ...shared }: SourceProps) {
  const [toggled, setToggled] = useState<boolean>();
  const { name, expression, fields, type } = source;
  const isSampled = Object.keys(shared.samples).some(
    (key) => `${key}.`.startsWith(`${expression}.`) || expression.startsWith(`${key}.`),
  );
  const isOpen = toggled ?? isSampled;
  return (
    <>
      <div className="source" style={{ paddingLeft: 12 * depth }}>
        <IconButton
          icon={isOpen ? 'chevron-down' : 'chevron-right'}
          label={`Fields of ${expression}`}
          aria-expanded={isOpen}
          disabled={fields.length === 0}
          onClick={() => setToggled(!isOpen)}
        />
        <button type="button" className="row" aria-label={expression} {...shared.grab(source)}>
          {name}
          <span className="quiet">{type !== 'unknown' && type}</span>
        </button>
      </div>
      {isOpen && fields.map((field) => <SourceRow key={field.name} source={field} depth={depth + 1} {...shared} />)}
    </>
  );
}

interface TargetProps {
  readonly file: string;
  readonly field: MappedField;
  readonly isOver: boolean;
  readonly held: Source | undefined;
  map(source: Source, path: Path): void;
}

function TargetRow({ file, field: { name, path, depth, text }, isOver, held, map }: TargetProps) {
  // Only a leaf takes a drop, so that a slip cannot replace a whole object.
  const isLeaf = text !== undefined;
  return (
    <div
      className={classes('field-line', isOver && 'aimed')}
      style={{ paddingLeft: 10 * depth }}
      data-field={isLeaf ? JSON.stringify(path) : undefined}
    >
      <span className="name">{name}</span>
      {isLeaf && (
        <TextInput
          label={name}
          text={text}
          placeholder="Drop here"
          target={{ file, path }}
          commit={(typed) => edit({ kind: 'set', file, path, text: typed })}
        />
      )}
      {isLeaf && held && (
        <IconButton icon="arrow-right" label={`Map ${held.expression} to ${name}`} onClick={() => map(held, path)} />
      )}
    </div>
  );
}
