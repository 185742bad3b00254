import { percentEncode, writeForm } from '../../language/formats/form.ts';
import { withReferences } from '../../language/formats/xml-writer.ts';

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** The ways in which a text is written on the wire, and so may come back in a log line or in a service's answer. */
export function spellingsOf(text: string): string[] {
  if (/^[\w.-]*$/.test(text)) return [text];
  const inUrls = [percentEncode(text), encodeURIComponent(text), writeForm({ '': text }).slice(1)];
  const written = new Set([text, inJson(text), ...withReferences(text)]);
  // An answer that quotes the request is itself shown as JSON.
  return [...inUrls, ...written, ...Array.from(written, inJson)];
}
