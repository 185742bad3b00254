import { useId, useLayoutEffect, useRef, useState, type KeyboardEvent } from 'react';
import type { Input, Target } from '../../../language/graph/edit/editing.ts';
import type { Suggestion } from '../../../server/diagram/protocol.ts';
import { classes } from './controls.tsx';
import { ask, post } from './host.ts';
import { cycle } from './keyboard.ts';
import { useStore } from './store.ts';

interface Props extends Input {
  readonly label: string;
  readonly className?: string;
  readonly autoFocus?: boolean;
  /** The field that the language server is asked to complete. */
  readonly target?: Target;
  commit(text: string): void;
}

/** Writes on Enter, or when the focus leaves. Shift+Enter breaks the line, and Escape takes the typing back. */
export function TextInput({
  label,
  text,
  target,
  commit,
  placeholder,
  secret,
  suggestions = [],
  className,
  autoFocus,
}: Props) {
  const [draft, setDraft] = useState<string>();
  const [offered, setOffered] = useState<readonly Suggestion[]>([]);
  const [active, setActive] = useState<Suggestion>();
  const element = useRef<HTMLTextAreaElement>(null);
  const isSent = useRef(false);
  const asked = useRef(0);
  const listId = useId();
  // What was sent stays on show until the text has it, or it is refused.
  const notice = useStore((now) => now.notice);
  useLayoutEffect(() => void (isSent.current && setDraft(undefined)), [text, notice]);

  function offer(all: readonly Suggestion[]): void {
    asked.current++;
    setOffered(all);
    setActive(undefined);
  }

  async function suggest({ value, selectionStart }: HTMLTextAreaElement): Promise<void> {
    const [before, after] = [value.slice(0, selectionStart), value.slice(selectionStart)];
    const usual = suggestions.filter((each) => each.startsWith(value) && each !== value);
    const turn = ++asked.current;
    const found = (target && !secret && (await ask('suggestions', { target, before, after }))) || [];
    if (turn !== asked.current) return;
    offer(found.length > 0 ? found : usual.map((each) => ({ label: each, text: each, replaces: before.length })));
  }

  function accept({ text: inserted, replaces }: Suggestion): void {
    const input = element.current!;
    input.setRangeText(inserted, input.selectionStart - replaces, input.selectionStart, 'end');
    isSent.current = false;
    setDraft(input.value);
    offer([]);
  }

  function write(): void {
    offer([]);
    if (draft === undefined || isSent.current) return;
    isSent.current = true;
    if (draft === text) setDraft(undefined);
    else commit(draft);
  }

  function onKey(event: KeyboardEvent<HTMLTextAreaElement>): void {
    const { key, shiftKey } = event;
    const isCommand = event.ctrlKey || event.metaKey;
    const isTyping = draft !== undefined && !isSent.current;
    // While there is typing to undo, undo is the field's and not the file's.
    if (isCommand && isTyping && (key.toLowerCase() === 'z' || key === 'y')) return event.stopPropagation();
    if (event.nativeEvent.isComposing) return;
    if (offered.length > 0 && (key === 'ArrowDown' || key === 'ArrowUp'))
      setActive(cycle(offered, active, key === 'ArrowUp' ? -1 : 1));
    else if (key === 'Enter' && active) accept(active);
    else if (key === 'Tab' && !shiftKey && offered[0]) accept(active ?? offered[0]);
    else if (key === 'Enter' && !shiftKey) write();
    else if (key === 'Escape' && offered.length > 0) offer([]);
    else if (key === 'Escape' && isTyping) setDraft(undefined);
    else if (key === ' ' && event.ctrlKey) void suggest(event.currentTarget);
    else if (key === 's' && isCommand) {
      write();
      post({ type: 'save' });
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const value = draft ?? text;
  return (
    <div className={classes('text-input', className)}>
      <textarea
        ref={element}
        rows={1}
        className={classes(secret && !value.startsWith('${') && 'secret')}
        spellCheck={false}
        autoFocus={autoFocus}
        aria-label={label}
        aria-autocomplete="list"
        aria-controls={listId}
        aria-activedescendant={active && `${listId}-${offered.indexOf(active)}`}
        placeholder={placeholder}
        value={value}
        onChange={({ target: input }) => {
          isSent.current = false;
          setDraft(input.value);
          void suggest(input);
        }}
        onKeyDown={onKey}
        onBlur={write}
      />
      {offered.length > 0 && (
        <div
          id={listId}
          className="popup suggestions"
          role="listbox"
          ref={(list) => list?.scrollIntoView({ block: 'nearest' })}
          onPointerDown={(event) => event.preventDefault()}
        >
          {offered.map((each, index) => (
            <div
              key={index}
              id={`${listId}-${index}`}
              className="row"
              role="option"
              aria-selected={each === active}
              ref={(row) => void (each === active && row?.scrollIntoView({ block: 'nearest' }))}
              onClick={() => accept(each)}
            >
              {each.label}
              <span className="quiet">{each.detail}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
