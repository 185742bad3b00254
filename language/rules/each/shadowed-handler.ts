import { isOn, statusMatcher, type Handler } from '../../flow/handler.ts';
import { removeUnder } from '../fixes.ts';
import { headOf } from '../model/file-view.ts';
import type { Rule } from '../rule.ts';

export const shadowedHandler: Rule = {
  flow({ handlerLists, file, report }) {
    for (const list of handlerLists) {
      const routers: Handler[] = [];
      for (const handler of list) {
        // Retries and sets are tried first, wherever they are listed.
        if (handler.retry || handler.set || handler.$incomplete) continue;
        const first = routers.find((earlier) => covers(earlier, handler));
        if (first) {
          const message = `This handler never runs: one above it matches whenever it does, and ${first.stop ? 'stops' : 'goes elsewhere'}. Move it up, or remove it.`;
          report('shadowed-handler', headOf(handler), message, () => [
            removeUnder('Remove the handler', file, handler.$node),
          ]);
        } else if (!handler.steps) routers.push(handler);
      }
    }
  },
};

function covers(earlier: Handler, later: Handler): boolean {
  if (earlier.when && conditionOf(earlier) !== conditionOf(later)) return false;
  if (earlier.on ? !later.on?.every((kind) => isOn(earlier, kind)) : later.on) return false;
  if (!earlier.status) return true;
  const matches = statusMatcher(earlier.status);
  return later.status !== undefined && later.status.flatMap(statusesIn).every(matches);
}

function conditionOf({ when }: Handler): unknown {
  return when?.node.kind === 'scalar' ? when.node.value : undefined;
}

function statusesIn(written: string): number[] {
  return written
    .split(/ *, */)
    .flatMap((each) =>
      /x/i.test(each) ? Array.from({ length: 100 }, (_, index) => Number(each[0]) * 100 + index) : Number(each),
    );
}
