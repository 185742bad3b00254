import { parseXml } from '../../language/formats/xml-reader.ts';
import { writeXml } from '../../language/formats/xml-writer.ts';
import { fieldOf } from '../../language/values/objects.ts';
import { utf8 } from './charset.ts';
import type { Codec } from './options.ts';
import { qualifyEnvelope } from './soap.ts';

export const xml: Codec = {
  read: (data, { charset }) => parseXml(charset.decode(data)),
  write(value, { media, charset, options }) {
    const namespaces: Record<string, string> = {};
    if (media.type === 'application/atom+xml' && (fieldOf(value, 'feed') ?? fieldOf(value, 'entry'))) {
      namespaces[''] = 'http://www.w3.org/2005/Atom';
    }
    for (const { name, value: uri } of options.xml?.namespaces ?? []) namespaces[name] = uri;
    const declaration = charset === utf8 ? '' : `<?xml version="1.0" encoding="${charset.name}"?>`;
    return declaration + writeXml(qualifyEnvelope(value, media.type), { namespaces });
  },
};
