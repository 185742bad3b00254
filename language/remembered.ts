const longestKey = 1000;

/** Keeps what a pure function of a short text gives. Past `most` texts it starts afresh. */
export function remembered<Result extends object | string>(most: number, work: (text: string) => Result) {
  const results = new Map<string, Result>();
  return (text: string): Result => {
    if (text.length > longestKey) return work(text);
    let result = results.get(text);
    if (result !== undefined) return result;
    if (results.size === most) results.clear();
    // A slice would keep alive the whole text that it was cut from.
    const copy = structuredClone(text);
    results.set(copy, (result = work(copy)));
    return result;
  };
}
