import type { DebugProtocol } from '@vscode/debugprotocol';
import { truthOf } from '../../language/expression/operators.ts';
import type { ModelNode } from '../../language/flow/model.ts';
import { addressOf } from '../../language/flow/parts.ts';
import { messageOf } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import { partsAt, partsInFile, whereBreakpointsGo } from './binding.ts';
import { expressionEvaluator, messageEvaluator, type Evaluator } from './evaluate.ts';
import { canonicalPath } from './paths.ts';

/** Lines count from 1. */
export interface BreakpointState {
  readonly id: number;
  readonly verified: boolean;
  readonly line: number;
  readonly message?: string;
}

interface Breakpoint {
  readonly id: number;
  readonly asked: DebugProtocol.SourceBreakpoint;
  hits: number;
  state: BreakpointState;
  addresses: readonly string[];
  readonly rules: Rules | Error;
}

interface Rules {
  readonly condition: Evaluator | undefined;
  readonly takesHit: ((hits: number) => boolean) | undefined;
  readonly message: Evaluator<string> | undefined;
}

/**
 * Breakpoints bind to the addresses of parts in the file as it is on disk, not to a running version. So they can be set
 * before the launch, and hold for every generation.
 */
export class Breakpoints {
  readonly #byFile = new Map<string, Breakpoint[]>();
  #found = new WeakMap<ModelNode, readonly Breakpoint[]>();
  #count = 0;

  async set(path: string, asked: readonly DebugProtocol.SourceBreakpoint[]): Promise<BreakpointState[]> {
    const breakpoints = asked.map((each): Breakpoint => {
      const id = ++this.#count;
      return {
        id,
        asked: each,
        hits: 0,
        state: { id, verified: false, line: each.line },
        addresses: [],
        rules: rulesOf(each),
      };
    });
    if (breakpoints.length > 0) this.#byFile.set(canonicalPath(path), breakpoints);
    else this.#byFile.delete(canonicalPath(path));
    await this.#bind(path, breakpoints);
    return breakpoints.map(({ state }) => state);
  }

  /** After files have changed. Gives those that have moved, or gained or lost their step. */
  async rebind(): Promise<BreakpointState[]> {
    const changes = [...this.#byFile].map(async ([path, breakpoints]) => {
      const before = breakpoints.map(({ state }) => JSON.stringify(state));
      await this.#bind(path, breakpoints);
      return breakpoints.map(({ state }) => state).filter((state, index) => JSON.stringify(state) !== before[index]);
    });
    return (await Promise.all(changes)).flat();
  }

  /** Counts a hit, writes log messages, and gives the ids of the breakpoints that stop here. */
  hit(part: ModelNode, frame: Frame): number[] | undefined {
    if (this.#byFile.size === 0) return undefined;
    const stopping = this.at(part).filter((breakpoint) => {
      const { rules } = breakpoint;
      if (rules instanceof Error || !holds(rules, frame, part)) return false;
      if (rules.takesHit?.(++breakpoint.hits) === false) return false;
      if (rules.message) frame.log('info', logged(rules.message, frame), part);
      return !rules.message;
    });
    return stopping.length > 0 ? stopping.map(({ id }) => id) : undefined;
  }

  /** For going through history, where nothing is counted or logged again. */
  wouldStop(part: ModelNode, frame: Frame): boolean {
    return this.at(part).some(({ rules }) => !(rules instanceof Error) && !rules.message && holds(rules, frame, part));
  }

  at(part: ModelNode): readonly Breakpoint[] {
    let found = this.#found.get(part);
    if (!found) {
      const inFile = this.#byFile.get(canonicalPath(part.$file.path)) ?? [];
      found = inFile.filter(({ addresses }) => addresses.includes(addressOf(part)));
      this.#found.set(part, found);
    }
    return found;
  }

  async #bind(path: string, breakpoints: readonly Breakpoint[]): Promise<void> {
    const parts = await partsInFile(path);
    this.#found = new WeakMap();
    for (const breakpoint of breakpoints) {
      const { id, asked, rules } = breakpoint;
      const targets = partsAt(parts, asked.line);
      breakpoint.addresses = targets.map(({ address }) => address);
      const message = rules instanceof Error ? rules.message : targets[0] ? undefined : whereBreakpointsGo(path);
      breakpoint.state = { id, verified: !message, line: targets[0]?.line ?? asked.line, message };
    }
  }
}

function rulesOf({ condition, hitCondition, logMessage }: DebugProtocol.SourceBreakpoint): Rules | Error {
  try {
    return {
      condition: condition?.trim() ? expressionEvaluator(condition) : undefined,
      takesHit: hitCondition?.trim() ? hitTest(hitCondition) : undefined,
      message: logMessage ? messageEvaluator(logMessage) : undefined,
    };
  } catch (error) {
    return new Error(messageOf(error));
  }
}

const hitTests: Record<string, (hits: number, count: number) => boolean> = {
  '==': (hits, count) => hits === count,
  '>': (hits, count) => hits > count,
  '>=': (hits, count) => hits >= count,
  '<': (hits, count) => hits < count,
  '<=': (hits, count) => hits <= count,
  '%': (hits, count) => hits % count === 0,
};

function hitTest(source: string): (hits: number) => boolean {
  const [, operator = '', count] = /^\s*([<>]=?|=*|%)\s*(\d+)\s*$/.exec(source) ?? [];
  if (count === undefined) throw new Error('A hit count is a number, or one after >, >=, <, <= or %.');
  const test = hitTests[operator] ?? hitTests['==']!;
  return (hits) => test(hits, Number(count));
}

/** A condition that cannot be worked out stops, so that the user sees why. */
function holds({ condition }: Rules, frame: Frame, part: ModelNode): boolean {
  try {
    return !condition || truthOf(condition(frame));
  } catch (error) {
    frame.log('warn', `The breakpoint's condition failed: ${messageOf(error)}`, part);
    return true;
  }
}

function logged(message: Evaluator<string>, frame: Frame): string {
  try {
    return message(frame);
  } catch (error) {
    return `The breakpoint's message failed: ${messageOf(error)}`;
  }
}
