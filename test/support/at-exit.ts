const cleanUps: (() => void)[] = [];

/** Runs synchronous clean-up when the process ends, also on Ctrl+C. The last one added runs first. */
export function atExit(cleanUp: () => void): void {
  if (cleanUps.unshift(cleanUp) > 1) return;
  process.once('exit', () => cleanUps.forEach((run) => run()));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(1));
}
