/** The connection takes a turn of the event loop to decode a message, and another to hand it over. */
const quietTurns = 3;

/**
 * Gives a function that asks for `work` to be done once no more asks are coming in. It waits for no fixed time:
 * a lone edit is answered at once, and a burst of them once, at its end.
 */
export function whenQuiet(work: () => void): () => void {
  let turnsLeft = 0;
  function turn(): void {
    if (--turnsLeft > 0) setImmediate(turn);
    else work();
  }
  return () => {
    if (turnsLeft === 0) setImmediate(turn);
    turnsLeft = quietTurns;
  };
}
