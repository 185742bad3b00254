import type { Location } from 'vscode-languageserver';

// The client imports only these types.

/** One output that can be traced. The request `millrace/outputs` answers a position with the likeliest ones. */
export interface Output {
  readonly application: string;
  readonly name: string;
}

/** The params of the request `millrace/traceRoute`, which answers with a list of `TracedRoute`. */
export interface TraceParams extends Output {
  readonly uri: string;
}

export interface TracedRoute {
  /** The device type that the message starts on. */
  readonly device: string;
  readonly hops: readonly TracedHop[];
}

export interface TracedHop {
  readonly title: string;
  readonly detail: string;
  readonly ending?: string;
  /** How many hops come before it. */
  readonly depth: number;
  /** Of the connection that it crosses. */
  readonly location: Location;
}
