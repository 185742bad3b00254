import { readKey } from '../../language/flow/template.ts';
import type { CompileWork } from '../engine/step-work.ts';

export const compile: CompileWork<'cache'> = (entries, context, step) => {
  const ttlOf = context.computed(step, 'ttl');
  const all = entries.map(({ name, key, value }) => ({
    keyOf: context.text(readKey(name, key, () => undefined)),
    valueOf: context.value(value),
  }));
  return (frame) => {
    const ttl = ttlOf(frame);
    for (const { keyOf, valueOf } of all) context.runtime.cache.set(keyOf(frame), valueOf(frame), ttl);
    return undefined;
  };
};
