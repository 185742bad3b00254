import type { MaybePromise } from '../engine/maybe-promise.ts';

/** Loads on first use. Once it has loaded, it costs no promise. */
export function lazy<T>(load: () => Promise<T>): () => MaybePromise<T> {
  let loaded: MaybePromise<T> | undefined;
  return () => (loaded ??= load().then((value) => (loaded = value)));
}
