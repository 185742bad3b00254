/** Every limit on size, nesting and rate. The table in docs/limits.md is generated from this one. */
export const limits = {
  jumpsInRun: { value: 1_000_000, of: 'Jumps (`goto`) in one run', beyond: 'The run fails with `INTERNAL_ERROR`.' },
  callDepth: { value: 100, of: 'Nested calls', beyond: 'The run fails with `INTERNAL_ERROR`.' },
  asyncSteps: {
    value: 1_000,
    of: 'Async steps under way',
    beyond: 'Starting another waits. Inside an async step, it runs in turn.',
  },
  shutdownGrace: {
    value: 30_000,
    unit: 'ms',
    of: 'Time for runs to finish after a signal or a reload',
    beyond: 'They are cancelled, rolled back and logged.',
  },
  historyRuns: {
    value: 200,
    of: 'Runs that the debugger remembers',
    beyond: 'The flow with the most forgets its earliest.',
  },
  historySteps: {
    value: 2_000,
    of: 'Steps that the debugger remembers of one run',
    beyond: 'The earliest are forgotten.',
  },
  historyBytes: {
    value: 64 * 2 ** 20,
    unit: 'bytes',
    of: "Bodies in the debugger's history",
    beyond: 'The earliest are forgotten.',
  },
  buildHistory: { value: 50, of: 'Builds in the build history', beyond: 'The earliest are forgotten.' },
  consoleLines: {
    value: 1_000,
    of: 'Log lines in the Debug Console in one second',
    beyond: 'The rest are left out, and counted.',
  },
  sharedLease: {
    value: 10_000,
    unit: 'ms',
    of: 'Time that a silent copy keeps a shared lock',
    beyond: 'Another copy takes over its schedule or dedupe key.',
  },
  cacheKeys: { value: 100_000, of: 'Keys in the cache', beyond: 'The least recently used go.' },
  throttleWaiters: { value: 10_000, of: 'Requests waiting on one throttle', beyond: 'The next gets a 429.' },
  dataDepth: { value: 500, of: 'Nesting of JSON or XML that is read', beyond: 'It is refused; a request gets a 400.' },
  requestHeaders: { value: 16 * 2 ** 10, unit: 'bytes', of: "A request's path and headers", beyond: 'It gets a 431.' },
  requestHeadersTime: {
    value: 60_000,
    unit: 'ms',
    of: "Time for a request's headers to arrive",
    beyond: 'It gets a 408.',
  },
  requestBodyTime: {
    value: 300_000,
    unit: 'ms',
    of: "Time for a request's body to arrive, or a streamed body's next piece",
    beyond: 'The request gets a 408, or its connection closes.',
  },
  streamedFailures: {
    value: 10_000,
    of: 'Failed items in a `streaming` split',
    beyond: 'No more start, and the step fails.',
  },
  multipartParts: { value: 10_000, of: 'Parts of a multipart body', beyond: 'It is refused; a request gets a 400.' },
  numberDigits: {
    value: 1_000,
    of: 'Digits before or after the point, in arithmetic',
    beyond: 'The expression fails.',
  },
  expressionDepth: { value: 250, of: 'Nesting of an expression', beyond: 'It is an `expression-syntax` error.' },
  builtText: {
    value: 100_000_000,
    of: 'Characters that padding, `replace` or `join` gives',
    beyond: 'The expression fails.',
  },
  importedSteps: {
    value: 50_000,
    of: 'Elements that one import of Mule or Synapse XML translates',
    beyond: 'Nothing is imported.',
  },
  rangeItems: { value: 1_000_000, of: 'Items that `range` gives', beyond: 'The expression fails.' },
  patternTime: { value: 1_000, unit: 'ms', of: 'Time for one match of a pattern', beyond: 'The expression fails.' },
  queueName: { value: 255, unit: 'bytes', of: 'The name of a queue or topic', beyond: 'The `publish` step fails.' },
  confirmTime: {
    value: 30_000,
    unit: 'ms',
    of: 'Time for a broker to confirm a message',
    beyond: 'The send fails as a timeout, and the message may still arrive.',
  },
  deadLetterReason: {
    value: 1_000,
    of: "Characters in a dead letter's `millrace-error`",
    beyond: 'The rest are left out.',
  },
  crashes: { value: 3, of: 'Crashes of the runner while it runs one message', beyond: 'The message is dead-lettered.' },
  fileName: {
    value: 220,
    unit: 'bytes',
    of: 'The name of a file or folder that a connector writes',
    beyond: 'The send fails.',
  },
  yamlSize: { value: 16_000_000, of: 'Characters in a YAML file', beyond: 'The file gets a `yaml-syntax` error.' },
  errorsInFile: {
    value: 1_000,
    of: 'Errors reported in one YAML file',
    beyond: 'The rest of the file is not checked, and the project does not run.',
  },
  yamlDepth: { value: 200, of: 'Nesting in a YAML file', beyond: 'The file gets a `yaml-syntax` error.' },
  yamlAliasedValues: {
    value: 250_000,
    of: 'Values that the aliases of a YAML file repeat',
    beyond: 'The file gets a `yaml-syntax` error.',
  },
  sqlParameters: { value: 32_766, of: 'Values bound in one SQL statement', beyond: 'The step fails.' },
  xmlSize: {
    value: 64_000_000,
    of: 'Characters in an XML source file',
    beyond: 'The file gets an `xml-syntax` error.',
  },
  xmlDepth: { value: 500, of: 'Nesting in an XML source file', beyond: 'The file gets an `xml-syntax` error.' },
  testRuns: { value: 20_000, of: 'Runs in one flow test', beyond: 'The test fails as never at rest.' },
  testWaits: { value: 100_000, of: 'Waits and delays in one flow test', beyond: 'The test fails as never at rest.' },
  testTime: {
    value: 60_000,
    unit: 'ms',
    of: 'Real time for one flow test',
    beyond: 'The test fails as never at rest.',
  },
} as const satisfies Record<string, Limit>;

export interface Limit {
  readonly value: number;
  readonly unit?: 'bytes' | 'ms';
  /** What is counted. */
  readonly of: string;
  /** What happens past it. */
  readonly beyond: string;
}
