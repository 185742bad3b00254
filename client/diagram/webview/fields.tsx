import { useState, type KeyboardEvent } from 'react';
import type { Field } from '../../../language/graph/edit/editing.ts';
import { edit } from './actions.ts';
import { classes, IconButton } from './controls.tsx';
import { TextInput } from './text-input.tsx';

/** The fields that are written or needed. The others are a pick away, which keeps a form as short as its text. */
export function Fields({ file, fields, owner }: { file: string; fields: readonly Field[]; owner: string }) {
  const [picked, setPicked] = useState<readonly string[]>([]);
  const keyOf = ({ path }: Field) => JSON.stringify(path);
  const isShown = (field: Field) => field.isWritten || field.required || field.isUsual || picked.includes(keyOf(field));
  const others = fields.filter((field) => !isShown(field));

  function pick(field: Field): void {
    if (field.input) setPicked([...picked, keyOf(field)]);
    else edit({ kind: 'grow', file, path: field.path });
  }

  return (
    <>
      {fields.filter(isShown).map((field) => (
        <FieldRow key={keyOf(field)} file={file} field={field} isNew={picked.at(-1) === keyOf(field)} />
      ))}
      {others.length > 0 && (
        <select
          className="more"
          onKeyDown={onlyWhenOpen}
          aria-label={`Add a field to ${owner}`}
          value=""
          onChange={({ target }) => pick(others[Number(target.value)]!)}
        >
          <option value="">Add a field…</option>
          {others.map((field, index) => (
            <option key={keyOf(field)} value={index} title={plain(field.description)}>
              {field.name}
            </option>
          ))}
        </select>
      )}
    </>
  );
}

/** A closed list takes an arrow or a letter as a choice, which here would edit the file. */
function onlyWhenOpen(event: KeyboardEvent): void {
  const isChoosing = /^(Arrow|Page|Home|End|\S$)/.test(event.key) && !event.altKey && !event.ctrlKey && !event.metaKey;
  if (isChoosing) event.preventDefault();
}

const plain = (markdown: string) => markdown.replaceAll('`', '');

function FieldRow({ file, field, isNew }: { file: string; field: Field; isNew: boolean }) {
  const { name, path, input, fields, grows, isWritten, required } = field;
  const set = (text: string) => edit({ kind: 'set', file, path, text });
  return (
    <div className={classes('field', fields && 'group')} role="group" aria-label={name}>
      <div className="field-line" title={plain(field.description)}>
        {field.renamable ? (
          <TextInput
            className="name"
            label={`Name of ${name}`}
            text={name}
            commit={(to) => edit({ kind: 'rename', file, path, name: to })}
          />
        ) : (
          <span className="name">
            {name}
            {required && <span aria-label="required">*</span>}
          </span>
        )}
        {input?.options && (
          <select aria-label={name} autoFocus={isNew} value={input.text} onChange={({ target }) => set(target.value)}>
            {[...new Set(['', ...input.options, input.text])].map((option) => (
              <option key={option} value={option}>
                {option || (input.placeholder && `${input.placeholder} (default)`)}
              </option>
            ))}
          </select>
        )}
        {input && !input.options && (
          <TextInput {...input} label={name} autoFocus={isNew} target={{ file, path }} commit={set} />
        )}
        {!input && <span className="spacer" />}
        {grows && <IconButton icon="add" label={`Add to ${name}`} onClick={() => edit({ kind: 'grow', file, path })} />}
        <IconButton
          icon="close"
          className="remove"
          label={`Remove ${name}`}
          disabled={!isWritten || required}
          onClick={() => edit({ kind: 'remove', file, path })}
        />
      </div>
      {fields && fields.length > 0 && (
        <div className="members">
          <Fields file={file} fields={fields} owner={name} />
        </div>
      )}
    </div>
  );
}
