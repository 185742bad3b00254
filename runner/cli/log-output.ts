import { styleText } from 'node:util';
import { spanOfPart } from '../../language/flow/parts.ts';
import { logLevels } from '../../language/flow/steps/log.ts';
import type { LogLevel, LogRecord, LogSink } from '../engine/log.ts';
import { placeOf } from '../engine/place.ts';

export const logFormats = ['text', 'json'] as const;

const levelColours = { debug: 'gray', info: 'cyan', warn: 'yellow', error: 'red' } as const;

/** Writes records to standard output, one on each line. Those of one tick go out in one write. */
export function terminalSink(format: (typeof logFormats)[number], least: LogLevel): LogSink {
  const { stdout } = process;
  const lineOf =
    format === 'json' ? jsonLine : (record: LogRecord) => textLine(record, stdout.isTTY && stdout.hasColors());
  let pending = '';
  const flush = () => {
    stdout.write(pending);
    pending = '';
  };
  return atLeast(least, (record) => {
    if (pending === '') process.nextTick(flush);
    pending += `${lineOf(record)}\n`;
  });
}

export function atLeast(least: LogLevel, sink: LogSink): LogSink {
  const shown = new Set(logLevels.slice(logLevels.indexOf(least)));
  return (record) => {
    if (shown.has(record.level)) sink(record);
  };
}

export function textLine(record: LogRecord, inColour: boolean): string {
  const paint = (colour: Parameters<typeof styleText>[0], text: string) => (inColour ? styleText(colour, text) : text);
  const { time, level, message, flow, run } = record;
  const place = faultPlace(record);
  return [
    paint('gray', new Date(time).toISOString().slice(11, 23)),
    paint(levelColours[level], level.padEnd(5)),
    ...(flow ? [`${paint('bold', flow)} ${paint('gray', `[${run}]`)}`] : []),
    oneLine(message),
    ...(place ? [paint('gray', `(${place})`)] : []),
  ].join(' ');
}

function jsonLine(record: LogRecord): string {
  const { time, level, message, flow, run } = record;
  return JSON.stringify({ time: new Date(time).toISOString(), level, flow, run, message, at: faultPlace(record) });
}

function faultPlace({ at, level }: LogRecord): string | undefined {
  return at && (level === 'warn' || level === 'error') ? placeOf(at.$file, spanOfPart(at)) : undefined;
}

/** Users' text can neither start a line of its own nor drive the terminal. */
export function oneLine(message: string): string {
  return message.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, (character) => {
    const short = JSON.stringify(character).slice(1, -1);
    return short === character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}` : short;
  });
}
