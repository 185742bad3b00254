import { basename } from 'node:path';
import { limits } from '../../language/limits.ts';
import { atLeast, textLine } from '../cli/log-output.ts';
import type { LogSink } from '../engine/log.ts';
import type { Connection } from './connection.ts';
import { lineOfPart } from './paths.ts';

/** Writes the log to the Debug Console. A line links to the step that wrote it. A flood would freeze the editor. */
export function consoleSink(connection: Connection): LogSink {
  let lines = 0;
  function endSecond(): void {
    const lost = lines - limits.consoleLines.value;
    if (lost > 0) connection.print('console', `${lost} more lines were left out.`);
    lines = 0;
  }
  return atLeast('info', (record) => {
    if (++lines === 1) setTimeout(endSecond, 1000);
    if (lines > limits.consoleLines.value) return;
    const { at, level } = record;
    connection.notify('output', {
      category: level === 'error' ? 'stderr' : level === 'warn' ? 'console' : 'stdout',
      output: `${textLine({ ...record, at: undefined }, false)}\n`,
      ...(at && {
        source: { name: basename(at.$file.path), path: at.$file.path },
        line: lineOfPart(at).line + 1 + connection.base.line,
      }),
    });
  });
}
