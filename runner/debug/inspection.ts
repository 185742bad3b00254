import { basename } from 'node:path';
import { Handles } from '@vscode/debugadapter';
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { labelOfPart, spanOfPart } from '../../language/flow/parts.ts';
import { isSecretName } from '../../language/flow/secret-name.ts';
import { toText } from '../../language/values/value.ts';
import { messageOf } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import { positionOf } from '../engine/place.ts';
import { completionsFor } from './completions.ts';
import type { Connection, RequestHandlers } from './connection.ts';
import { expressionEvaluator } from './evaluate.ts';
import { masked } from './masking.ts';
import { scopesOf } from './scopes.ts';
import type { Moment } from './trace.ts';
import { childOf, VariableTree } from './variable-tree.ts';

interface FrameView {
  readonly frame: Frame;
  readonly isPast: boolean;
}

/** Everything that the user can look at while runs are stopped. */
export class Inspection {
  readonly #frames = new Handles<FrameView>();
  readonly #tree = new VariableTree();
  readonly #base: Connection['base'];
  /** For expressions that name no frame. */
  #top: FrameView | undefined;

  constructor(base: Connection['base']) {
    this.#base = base;
  }

  /** Forgets what was shown, and takes the moment that is shown now. */
  moveTo(moment: Moment | undefined, isPast: boolean): void {
    this.#frames.reset();
    this.#tree.reset();
    this.#top = moment && { frame: isPast ? moment.pastFrame : moment.frame, isPast };
  }

  stackOf(top: Moment, isPast: boolean): Dap.StackFrame[] {
    const { stack } = top;
    return stack.map((moment) => {
      const { part, frame } = moment;
      const latest = stack.find((each) => each.frame === frame) ?? moment;
      const { line, column } = positionOf(part.$file, spanOfPart(part));
      return {
        id: this.#frames.create({ frame: isPast ? latest.pastFrame : frame, isPast }),
        name: `${frame.flow.name}: ${labelOfPart(part)}${isPast && moment === top ? ' (earlier)' : ''}`,
        source: { name: basename(part.$file.path), path: part.$file.path },
        line: line + this.#base.line,
        column: column + this.#base.column,
      };
    });
  }

  readonly handlers: RequestHandlers = {
    scopes: ({ frameId }: Dap.ScopesArguments) => {
      const { frame, isPast } = this.#view(frameId);
      return {
        scopes: scopesOf(frame, isPast).map((scope) => ({
          name: scope.name,
          expensive: false,
          ...this.#tree.reference(scope),
        })),
      };
    },

    variables: (args: Dap.VariablesArguments) => ({ variables: this.#tree.children(args) }),

    setVariable: ({ variablesReference, name, value }: Dap.SetVariableArguments) => {
      const parent = this.#tree.containerOf(variablesReference);
      const child = childOf(parent, name);
      const isBuiltIn = parent.path === '' && name !== 'last' && parent.frame.flow.slots.find(name) === undefined;
      if (!child.replace || isBuiltIn)
        throw new Error(`${name} cannot be set. Variables and step results can, in the present.`);
      child.replace(maskingErrors(parent.frame, value));
      return this.#tree.describe(child);
    },

    evaluate: ({ expression, frameId, context }: Dap.EvaluateArguments) => {
      const { frame } = this.#view(frameId);
      const result = maskingErrors(frame, expression);
      if (context === 'clipboard') return { result: toText(masked(result, frame.run)), variablesReference: 0 };
      const path = /^[\w.[\]]+$/.test(expression) ? expression : `(${expression})`;
      const { value, ...rest } = this.#tree.describe({ frame, path, value: () => result });
      return { result: value, ...rest };
    },

    completions: ({ text, column, frameId }: Dap.CompletionsArguments) => ({
      targets: completionsFor(text.slice(0, column - 1 - this.#base.column), this.#view(frameId).frame),
    }),
  };

  #view(frameId: number | undefined): FrameView {
    const view = frameId === undefined ? this.#top : this.#frames.get(frameId);
    if (!view) throw new Error('No run is stopped. Set a breakpoint and send a request.');
    // An expression can take a header's value away from the name that marks it.
    const { run } = view.frame;
    for (const [name, value] of Object.entries(run.request.headers)) if (isSecretName(name)) run.addSecret(value);
    return view;
  }
}

/** Evaluates what the user typed. A message about a value may quote it. */
function maskingErrors(frame: Frame, expression: string) {
  try {
    return expressionEvaluator(expression)(frame);
  } catch (error) {
    throw new Error(frame.run.mask(messageOf(error)), { cause: error });
  }
}
