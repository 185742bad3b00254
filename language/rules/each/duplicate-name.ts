import { spanOf } from '../../flow/model.ts';
import { freeName } from '../../flow/names.ts';
import { changeTo } from '../fixes.ts';
import { declaredKind } from '../model/summary.ts';
import type { Rule } from '../rule.ts';

export const duplicateName: Rule = {
  file({ view, file, ask, report }) {
    for (const site of view.names) {
      const kind = declaredKind(site);
      const first = kind && ask('declaredIn', `${kind} ${site.name}`);
      if (!first || first === file.path) continue;
      const message = `The ${kind === 'paramSet' ? 'param set' : kind} \`${site.name}\` is already declared in ${fileName(first)}. Rename or remove one.`;
      report('duplicate-name', site.node, message);
    }
  },
  flow({ steps, report }) {
    const seen = new Set<string>();
    for (const step of steps) {
      const { id } = step;
      if (id === undefined) continue;
      const at = spanOf(step, 'id');
      if (seen.has(id)) {
        report('duplicate-name', at, `Another step of this flow has the id \`${id}\`. Rename one.`, () => [
          changeTo(
            freeName(id, (name) => steps.some((each) => each.id === name)),
            at,
          ),
        ]);
      }
      seen.add(id);
    }
  },
};

/** A path may be a URI. */
function fileName(path: string): string {
  const name = path.split(/[\\/]/).at(-1)!;
  return /^[a-z][\w+.-]+:/i.test(path) ? decodeURIComponent(name) : name;
}
