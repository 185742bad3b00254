import { basename } from 'node:path';
import { spanOfPart } from '../../language/flow/parts.ts';
import { atLeast, textLine } from '../cli/log-output.ts';
import type { LogSink } from '../engine/log.ts';
import { positionOf } from '../engine/place.ts';
import type { Connection } from './connection.ts';

/** Writes the log to the Debug Console. A line links to the step that wrote it. */
export function consoleSink(connection: Connection): LogSink {
  return atLeast('info', (record) => {
    const { at, level } = record;
    connection.notify('output', {
      category: level === 'error' ? 'stderr' : level === 'warn' ? 'console' : 'stdout',
      output: `${textLine(record, false)}\n`,
      ...(at && {
        source: { name: basename(at.$file.path), path: at.$file.path },
        line: positionOf(at.$file, spanOfPart(at)).line + connection.base.line,
      }),
    });
  });
}
