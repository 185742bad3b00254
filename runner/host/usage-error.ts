/** The command was given something that it cannot work with. It ends with exit code 2. */
export class UsageError extends Error {}
