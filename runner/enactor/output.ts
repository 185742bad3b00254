import { linksOfPort, outputNamed, type OutputUse } from '../../language/enactor/bindings.ts';
import { flow } from '../../language/flow/flow.ts';
import { enclosing } from '../../language/flow/model.ts';
import type { CompileContext, Compiled } from '../engine/context.ts';
import { internalFailure } from '../engine/failure.ts';
import { andThen } from '../engine/maybe-promise.ts';
import type { Work } from '../engine/step-work.ts';
import type { Variables } from './queue-name.ts';
import { wiringOf, type Wire, type Wiring } from './wiring.ts';

/** What compiling a step for one of its output's connections needs. */
export interface Outlet {
  readonly wiring: Wiring;
  readonly wire: Wire;
  readonly variablesOf: Compiled<Variables>;
}

/**
 * Does a step's work once for each connection of its output, on the device type that its message arrived on, or else
 * on the first that has the output. An `http` step takes only the first web service, since it gives one answer.
 */
export async function compileOutput(
  use: OutputUse,
  context: CompileContext,
  compile: (outlet: Outlet) => Promise<Work>,
): Promise<Work> {
  const wiring = await wiringOf(context.generation);
  const { application, name } = outputNamed(wiring.estate, use.output!, enclosing(use, flow));
  const isCall = use.$field === 'http';
  const links = linksOfPort(wiring.estate, application, 'output', name).filter(
    ({ kind }) => !isCall || kind === 'call',
  );
  const values = new Map(use.variables?.map((entry) => [entry.name, context.value(entry.value)]));
  const variablesOf: Outlet['variablesOf'] = (frame) => (wanted) => values.get(wanted)?.(frame);

  const byDevice = new Map<string | undefined, Work>();
  for (const wire of wiring.wiresOf(links)) {
    const earlier = byDevice.get(wire.device);
    if (earlier && isCall) continue;
    const work = await compile({ wiring, wire, variablesOf });
    byDevice.set(wire.device, earlier ? (frame) => andThen(earlier(frame), () => work(frame)) : work);
  }
  const [first] = byDevice.values();
  return (frame) => {
    const work = byDevice.get(wiring.arrivals.get(frame.run.request)) ?? first;
    if (work) return work(frame);
    throw internalFailure(
      `The output ${use.output} is not linked on ${context.generation.estateOptions.device}, the only device type that is being run.`,
    );
  };
}
