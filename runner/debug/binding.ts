import { existsSync } from 'node:fs';
import { isXmlPath } from '../../language/enactor/recognise.ts';
import { addressOf, partsOfFlow, spanOfPart } from '../../language/flow/parts.ts';
import { fileKindOf } from '../../language/project/membership.ts';
import { flowsIn, parseFile } from '../../language/project/parsed-file.ts';
import type { SourceFile, Span } from '../../language/source/span.ts';
import { positionOf } from '../engine/place.ts';
import { readText } from '../host/load-project.ts';

// Which part of a file a breakpoint's line stands for.

interface PartLines {
  readonly address: string;
  readonly line: number;
  readonly lastLine: number;
}

export function whereBreakpointsGo(path: string): string {
  return isXmlPath(path)
    ? 'Put a breakpoint on a queue connector or a connection.'
    : 'Put a breakpoint on a step, a handler, a response or a flow.';
}

export async function partsInFile(path: string): Promise<PartLines[]> {
  if (!(isXmlPath(path) || fileKindOf(path) === 'flow') || !existsSync(path)) return [];
  const file = { path, text: readText(path) };
  if (isXmlPath(path)) return waypointsIn(file);
  return flowsIn(parseFile('flow', file))
    .flatMap(({ value }) => partsOfFlow(value))
    .map((part) => linesOf(file, spanOfPart(part), addressOf(part)));
}

async function waypointsIn(file: SourceFile): Promise<PartLines[]> {
  const { readDiagram } = await import('../../language/enactor/read.ts');
  return readDiagram(file)
    .items.filter(({ kind }) => kind === 'connector' || kind === 'connection')
    .map(({ element }) => linesOf(file, element, String(element.start)));
}

function linesOf(file: SourceFile, { start, end }: Span, address: string): PartLines {
  const lineAt = (offset: number) => positionOf(file, { start: offset }).line;
  return { address, line: lineAt(start), lastLine: lineAt(Math.max(start, end - 1)) };
}

/** The innermost part that holds a line. Of several that start on it, the outermost; an anchor may stand in several places. */
export function partsAt(parts: readonly PartLines[], line: number): PartLines[] {
  const holding = parts.filter((part) => part.line <= line && line <= part.lastLine);
  const nearest = holding.filter((part) => part.line === Math.max(...holding.map((each) => each.line)));
  return nearest.filter((part) => !nearest.some((outer) => part.address.startsWith(`${outer.address}.`)));
}
