import { relative } from 'node:path';
import { styleText } from 'node:util';
import { escapeXml } from '../../language/formats/xml-writer.ts';
import { placeOf, positionOf } from '../engine/place.ts';
import { diffOf } from '../testing/difference.ts';
import { plainResult } from '../testing/plain-result.ts';
import type { TestFailure, TestResult } from '../testing/result.ts';
import { textLine } from './log-output.ts';

interface Reporter {
  result?(result: TestResult): void;
  end(results: readonly TestResult[], summary: string): void;
}

/** Those for programs keep standard output to themselves, and put the summary on standard error. */
export const reporters = { spec, junit, json } satisfies Record<string, () => Reporter>;

const linesOfLog = 15;
const diffColours: Record<string, 'green' | 'red'> = { '-': 'green', '+': 'red' };

function spec(): Reporter {
  const inColour = process.stdout.isTTY && process.stdout.hasColors();
  let heading: string | undefined;
  let gap = '';
  return {
    result(result) {
      const { file, failures, title } = result;
      if (heading !== file.path) console.log(`${gap}${styleText('bold', relative('.', file.path))}`);
      heading = file.path;
      // A failure ends with a blank line of its own.
      gap = failures.length === 0 ? '\n' : '';
      if (failures.length === 0) return console.log(`  ${styleText('green', '✓')} ${title}`);
      const details = [
        ...failures.flatMap((failure) => [...failureLines(failure, inColour), '']),
        ...logLines(result, inColour),
      ];
      console.log(
        [`  ${styleText('red', `✗ ${title}`)}`, '', ...details.map((line) => line && `    ${line}`)].join('\n'),
      );
    },
    end: (_, summary) => console.log(gap + summary),
  };
}

export function failureLines({ file, span, message, expected, actual }: TestFailure, inColour = false): string[] {
  const first = `${placeOf(file, span)}: ${message}`;
  if (expected === undefined || actual === undefined) return [first];
  const paint = (line: string) => {
    const colour = diffColours[line.charAt(0)];
    // A body must not drive the terminal.
    const safe = line.replace(/[^\t\P{Cc}]/gu, (character) => JSON.stringify(character).slice(1, -1));
    return inColour && colour ? styleText(colour, safe) : safe;
  };
  return [first, `${paint('- expected')}  ${paint('+ actual')}`, ...diffOf(expected, actual).map(paint)];
}

function logLines({ log }: TestResult, inColour = false): string[] {
  return log.length === 0 ? [] : ['Log:', ...log.slice(-linesOfLog).map((record) => textLine(record, inColour)), ''];
}

function junit(): Reporter {
  return {
    end(results, summary) {
      const suites = [...Map.groupBy(results, ({ file }) => relative('.', file.path))].map(([name, ofFile]) =>
        element(
          'testsuite',
          { name, ...totals(ofFile) },
          ofFile.map((result) => testCase(result, name)),
        ),
      );
      console.log(`<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', totals(results), suites)}`);
      console.error(summary);
    },
  };
}

function totals(results: readonly TestResult[]) {
  const failures = results.filter((result) => result.failures.length > 0).length;
  const time = (results.reduce((sum, { duration }) => sum + duration, 0) / 1000).toFixed(3);
  return { tests: results.length, failures, time };
}

function testCase(result: TestResult, file: string): string {
  const { title, failures } = result;
  const { line } = positionOf(result.file, result.span);
  const text = (lines: readonly string[]) => [lines.map(escapeXml).join('\n')];
  const details = failures.flatMap((failure) => failureLines(failure));
  const children = [
    ...(failures[0] ? [element('failure', { message: failures[0].message }, text(details))] : []),
    ...(result.log.length > 0
      ? [element('system-out', {}, text(result.log.map((record) => textLine(record, false))))]
      : []),
  ];
  return element('testcase', { name: title, classname: file, file, line, time: totals([result]).time }, children);
}

function element(name: string, attributes: Record<string, string | number>, children: readonly string[]): string {
  const start = [
    name,
    ...Object.entries(attributes).map(([key, value]) => `${key}="${escapeXml(String(value))}"`),
  ].join(' ');
  return children.length === 0 ? `<${start}/>` : `<${start}>\n${children.join('\n')}\n</${name}>`;
}

function json(): Reporter {
  return {
    result: (result) => console.log(JSON.stringify(plainResult(result))),
    end: (_, summary) => console.error(summary),
  };
}
