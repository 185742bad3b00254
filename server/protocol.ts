// What the server speaks beyond LSP. The client imports only these types.

/** The `initializationOptions`, and the params of the notification `millrace/chooseEnvironment`. */
export interface EnvironmentChoice {
  /** With none, projects are checked as they are written. */
  readonly environment?: string | undefined;
}
