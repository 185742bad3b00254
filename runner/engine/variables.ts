import type { Resolve, Variable } from '../../language/expression/compile.ts';
import { isSecretName } from '../../language/flow/secret-name.ts';
import { fieldOf, objectOf } from '../../language/values/objects.ts';
import type { Value } from '../../language/values/value.ts';
import type { Frame, Slots } from './frame.ts';
import type { Generation } from './generation.ts';

/** Constants and `env`, which are known at load. In a secret field, whatever `env` gives is a secret. */
export function loadTimeVariable(
  generation: Generation,
  name: string,
  inSecretField: boolean,
): Variable<unknown> | undefined {
  const constant = generation.constants.get(name);
  if (constant !== undefined) return { read: () => constant };
  if (name !== 'env') return undefined;
  const { env, runtime } = generation;
  const member = (_: unknown, key: string): Value => {
    const value = Object.hasOwn(env, key) ? (env[key] ?? null) : null;
    if (inSecretField || isSecretName(key)) runtime.secrets.add(value);
    return value;
  };
  return { member, read: () => objectOf(Object.keys(env).map((key) => [key, member(null, key)])) };
}

const builtIns = new Map<string, Variable<Frame>>([
  [
    'request',
    {
      read: ({ run }) => run.requestValue,
      member: ({ run }, key) => (key === 'body' ? run.body : fieldOf(run.requestValue, key)),
    },
  ],
  ['last', { read: (frame) => frame.last }],
  ['retries', { read: (frame) => frame.retries }],
  ['error', { read: (frame) => (frame.error ? frame.errorValue(frame.error) : null) }],
  [
    'cache',
    {
      read: ({ run }) => run.generation.runtime.cache.toValue(),
      member: ({ run }, key) => run.generation.runtime.cache.get(key),
    },
  ],
]);

export const builtInVariables = [...builtIns.keys()];

/** Says, once for each name in a flow's expressions, where its value will be. */
export function variableResolver(generation: Generation, slots: Slots, inSecretField = false): Resolve<Frame> {
  return (name) => {
    const known = builtIns.get(name) ?? loadTimeVariable(generation, name, inSecretField);
    if (known) return known;
    const slot = slots.of(name);
    return { read: (frame) => frame.variables[slot] ?? null };
  };
}
