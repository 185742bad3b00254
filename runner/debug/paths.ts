import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ModelNode } from '../../language/flow/model.ts';
import { spanOfPart } from '../../language/flow/parts.ts';
import { positionOf } from '../engine/place.ts';
import type { Line } from './protocol.ts';

/** One spelling for a file, whatever the links on the way to it, or the letter case that the editor gave its drive. */
export function canonicalPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

export function lineOfPart(part: ModelNode): Line {
  return { file: part.$file.path, line: positionOf(part.$file, spanOfPart(part)).line - 1 };
}
