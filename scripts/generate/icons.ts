// The diagram draws its icons as paths, so that an exported picture needs no font.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { jsonFile, type GeneratedFiles } from '../generated.ts';

const names =
  `add archive arrow-down arrow-right arrow-swap arrow-up broadcast calendar call-incoming call-outgoing check
  checklist chevron-down chevron-right circle-filled close cloud database debug-stackframe debug-step-over edit error
  export git-branch globe group-by-ref-type inbox info key layers link list-tree map milestone note play-circle plug reply
  rocket screen-full search send server settings stop-circle symbol-variable sync trash type-hierarchy-sub warning watch
  window zoom-in zoom-out`.split(/\s+/);

export function generate(): GeneratedFiles {
  return { 'language/graph/draw/icons.json': jsonFile(Object.fromEntries(names.map((name) => [name, pathOf(name)]))) };
}

function pathOf(name: string): string {
  const svg = readFileSync(fileURLToPath(import.meta.resolve(`@vscode/codicons/src/icons/${name}.svg`)), 'utf8');
  const path = Array.from(svg.matchAll(/ d="([^"]+)"/g), ([, d]) => d).join('');
  return path.replace(/\d+\.\d{3,}/g, (number) => String(Number(Number(number).toFixed(2))));
}
