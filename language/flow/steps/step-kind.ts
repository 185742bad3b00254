import type { Shape } from '../shape.ts';

interface ResultField {
  readonly type: 'text' | 'integer' | 'list' | 'object' | 'bytes' | 'any';
  readonly description: string;
}

export interface StepKind<S extends Shape = Shape> {
  /** What is written after the kind's key. Its description and example are the kind's. */
  readonly shape: S;
  /** The fields of the step's result. A kind with none leaves `last` alone. */
  readonly result?: Readonly<Record<string, ResultField>>;
  /** The field of the result that the step's `params` read. Default: the whole result. */
  readonly paramsFrom?: string;
  /** Whether it does I/O: such a step has a default timeout, and a flow test may mock it. */
  readonly doesIo?: true;
}

export function stepKind<S extends Shape>(kind: StepKind<S>): StepKind<S> {
  return kind;
}
