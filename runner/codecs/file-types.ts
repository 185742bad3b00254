import { extname } from 'node:path/posix';

const typesByExtension = new Map([
  ['.json', 'application/json'],
  ['.jsonl', 'application/x-ndjson'],
  ['.ndjson', 'application/x-ndjson'],
  ['.xml', 'application/xml'],
  ['.csv', 'text/csv'],
  ['.tsv', 'text/tab-separated-values'],
  ['.txt', 'text/plain'],
  ['.pdf', 'application/pdf'],
  ['.bin', 'application/octet-stream'],
]);

export function typeOfFile(name: string): string | undefined {
  return typesByExtension.get(extname(name).toLowerCase());
}

/** The extension for a file of this content type. That of `likeFile` is kept if it is a plain one. */
export function extensionFor(contentType: string | undefined, likeFile = ''): string {
  if (/^\.\w{1,10}$/.test(extname(likeFile))) return extname(likeFile);
  const bare = contentType?.split(';')[0]!.trim().toLowerCase();
  for (const [extension, type] of typesByExtension) if (type === bare) return extension;
  return bare?.match(/[/+](json|xml)$/)?.[0].replace(/./, '.') ?? '.dat';
}
