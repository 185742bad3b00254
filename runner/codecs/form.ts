import { FormatError } from '../../language/formats/error.ts';
import { parseForm, writeForm } from '../../language/formats/form.ts';
import { utf8, type Charset } from './charset.ts';
import type { Codec } from './options.ts';

export const form: Codec = {
  read(data, { charset, media }) {
    const text = data.toString('latin1');
    // This is the type that `curl -d` sends unless it is told otherwise.
    const [, json, xml] = /^\s*(?:(\{|\[\s*[{["\d\]])|(<))/.exec(text) ?? [];
    if (json ?? xml) {
      const remedy = `send the header \`Content-Type: application/${json ? 'json' : 'xml'}\``;
      throw new FormatError(`The body looks like ${json ? 'JSON' : 'XML'}, but was sent as ${media.type}: ${remedy}`);
    }
    return parseForm(recode(text, charset, utf8));
  },
  write: (value, { charset }) => (charset === utf8 ? writeForm(value) : recode(writeForm(value), utf8, charset)),
};

/** A form's escapes spell bytes in its charset, and `URLSearchParams` knows only UTF-8. */
function recode(text: string, from: Charset, to: Charset): string {
  return text.replace(/[^&=+]+/g, (word) => {
    if (!/[%\x80-\xFF]/.test(word)) return word;
    const unescaped = word.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
    const bytes = to.encode(from.decode(Buffer.from(unescaped, 'latin1')));
    return bytes
      .toString('latin1')
      .replace(/[^\w.*-]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
  });
}
