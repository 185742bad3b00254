import { TooLarge } from '../inflate.ts';
import type { Cutter, Found } from './cutter.ts';

/** `\n` also matches `\r\n`, and a final empty piece is dropped. */
export function delimitedCutter(delimiter: string, maxSize: number, found: Found<string>): Cutter {
  let count = 0;
  // `tail` may be the start of a delimiter. `head` is not, so it is never searched again.
  let head = '';
  let tail = '';
  const check = (item: string) => {
    if (item.length > maxSize) throw new TooLarge(`Item ${count + 1} of the body`, maxSize);
    return item;
  };
  return {
    write(piece) {
      const parts = (tail + piece).split(delimiter);
      const rest = parts.pop() ?? '';
      for (const part of parts) {
        const item = head + part;
        head = '';
        found(check(delimiter === '\n' && item.endsWith('\r') ? item.slice(0, -1) : item));
        count++;
      }
      const searched = Math.max(0, rest.length - delimiter.length);
      head = check(head + rest.slice(0, searched));
      tail = rest.slice(searched);
    },
    end() {
      if (head + tail !== '') found(check(head + tail));
    },
  };
}
