import type { ModelNode } from '../../language/flow/model.ts';
import type { logLevels } from '../../language/flow/steps/log.ts';

export type LogLevel = (typeof logLevels)[number];

export interface LogRecord {
  readonly time: number;
  readonly level: LogLevel;
  /** Already masked. It may hold line breaks, which a sink must not pass on as they are. */
  readonly message: string;
  readonly run?: string;
  readonly flow?: string;
  /** The step that wrote the line, or that failed. */
  readonly at?: ModelNode | undefined;
}

export type LogSink = (record: LogRecord) => void;

/** Writes a line that belongs to no run. Lines of a run go through `Frame.log`. */
export type Log = (level: LogLevel, message: string) => void;
