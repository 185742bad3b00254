import type { Flow } from '../../language/flow/flow.ts';
import { placeOfParam } from '../../language/flow/params.ts';
import { capturesOf } from '../../language/flow/triggers/http.ts';
import { paramsOf } from '../../language/project/project.ts';
import { fieldOf } from '../../language/values/objects.ts';
import { Bytes } from '../../language/values/value.ts';
import { mediaTypeOf } from '../codecs/media-type.ts';
import { CompileContext } from './context.ts';
import type { Runnable } from './exit.ts';
import { invalidRequest } from './failure.ts';
import { compileBody, type FlowBody } from './flow-body.ts';
import { Slots, type Frame, type Run } from './frame.ts';
import { createGate, type Gate } from './gate.ts';
import type { Generation } from './generation.ts';
import { compileParams, type ParamSource } from './params.ts';
import { compileResponder, type Responder } from './response.ts';
import { compileSteps } from './sequence.ts';

export interface CompiledFlow extends FlowBody {
  readonly name: string;
  /** Settled. */
  readonly model: Flow;
  /** It has errors, and the user chose to proceed: it consumes nothing and answers 503. */
  readonly isFaulty: boolean;
  readonly slots: Slots;
  /** For expressions that run in this flow's frames, such as a trigger's `filter` or the debugger's watches. */
  readonly context: CompileContext;
  readonly gate: Gate | undefined;
  readParams(frame: Frame, source: ParamSource): void;
  readonly onError: Runnable | undefined;
  readonly respond: Responder;
}

export async function compileFlow(
  name: string,
  written: Flow,
  isFaulty: boolean,
  generation: Generation,
): Promise<CompiledFlow> {
  const model = generation.settle(isFaulty ? onlyTrigger(written) : written);
  const slots = new Slots();
  const context = new CompileContext(generation, slots);
  const captures = capturesOf(model.trigger?.http?.path ?? '');
  const params = paramsOf(model, generation.project).map((entry) => ({
    ...entry,
    value: generation.settle(entry.value),
  }));
  const captured = captures.map((capture) => ({ capture, slot: slots.of(capture) }));
  const readsBody = params.some((param) => placeOfParam(param, captures) === 'body');
  const bind = compileParams(params, context, captures);
  return {
    name,
    model,
    isFaulty,
    slots,
    context,
    gate: createGate(model, generation.runtime.clock),
    readParams(frame, source) {
      for (const { capture, slot } of captured)
        frame.assign(slot, source.given?.(capture) ?? fieldOf(source.part('path'), capture));
      const faults = bind(frame, source);
      if (faults) throw invalidRequest(faults + (readsBody ? whyNoFields(frame.run) : ''));
    },
    ...(await compileBody(model, context)),
    onError: model.onError && (await compileSteps(model.onError, context)),
    respond: compileResponder(model.response, context),
  };
}

/** The commonest reason for missing params is a body that was sent without its content type. */
function whyNoFields({ body, request }: Run): string {
  if (typeof body !== 'string' && !(body instanceof Bytes)) return '';
  const { type } = mediaTypeOf(request.bytes.contentType);
  const cause = type ? `was sent as ${type}` : 'has no content type';
  return ` The body ${cause}, so it has no fields. For JSON, send it as application/json.`;
}

function onlyTrigger(flow: Flow): Flow {
  const left = Object.keys(flow.$shape.fields).filter((field) => field !== 'trigger');
  return { ...flow, ...Object.fromEntries(left.map((field) => [field, undefined])) };
}
