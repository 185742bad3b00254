import { productOf, type Product } from './bus/sources.ts';
import { readXml } from './bus/element.ts';
import { ImportError, type SourceText } from './result.ts';

const openApiMark = /(?:^|[{,])\s*["']?(?:openapi|swagger)["']?\s*:\s*["']?\d/m;
const readable = 'Millrace imports Mule 3 XML, WSO2 or Synapse XML, and OpenAPI.';

/** Which importer reads these files. A bus's project often holds an OpenAPI document too, so a bus comes first. */
export function formatOf(sources: readonly SourceText[]): Product | 'openapi' {
  const refusals: string[] = [];
  for (const source of sources.filter(({ text }) => /^\s*</.test(text))) {
    try {
      const root = readXml(source);
      const product = productOf(root);
      if (product) return product;
      refusals.push(`${source.name} is XML of another kind: its root is <${root.xml.name}>. ${readable}`);
    } catch (error) {
      if (!(error instanceof ImportError)) throw error;
      refusals.unshift(error.message);
    }
  }
  if (sources.some(({ text }) => openApiMark.test(text))) return 'openapi';
  const { name, text } = sources[0]!;
  const kind = text.includes('\0') ? 'not text in UTF-8' : text.trim() ? 'a file of another kind' : 'empty';
  throw new ImportError(refusals[0] ?? `${name} is ${kind}. ${readable}`);
}
