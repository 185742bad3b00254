import { defaultTextMapGetter, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace, type Context } from '@opentelemetry/api';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BatchSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import { kindOf } from '../../language/flow/step.ts';
import { toText } from '../../language/values/value.ts';
import { asFailure, messageOf, type Failure } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import { attempt } from '../engine/maybe-promise.ts';
import type { Observer } from '../engine/observer.ts';

const propagator = new W3CTraceContextPropagator();

/**
 * A span for each run, called flow and attempt at I/O. The trace's context travels in the headers of calls and messages.
 * Spans hold no body, header, path or statement.
 */
export function createTraces(
  collector: string,
  warn: (message: string) => void,
): { readonly observer: Observer; close(): Promise<void> } {
  const url = collector.endsWith('/v1/traces') ? collector : `${collector.replace(/\/$/, '')}/v1/traces`;
  const provider = new TracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'millrace' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor({ exporter: new OTLPTraceExporter({ url }) })],
  });
  const lost = (error: unknown) => warn(`Traces could not be sent to the collector: ${messageOf(error)}`);
  setGlobalErrorHandler(lost);
  const tracer = provider.getTracer('millrace');
  const contexts = new WeakMap<Frame, Context>();
  const contextOf = (frame: Frame | undefined): Context =>
    frame ? (contexts.get(frame) ?? contextOf(frame.parent)) : ROOT_CONTEXT;

  function begin(
    name: string,
    kind: SpanKind,
    parent: Context,
    attributes: Record<string, string | number | undefined>,
  ): Context {
    return trace.setSpan(parent, tracer.startSpan(name, { kind, attributes }, parent));
  }

  const observer: Observer = {
    frameStarted(frame) {
      const { kind, flow, run, parent } = frame;
      if (kind === 'call' || kind === 'handover')
        contexts.set(frame, begin(flow.name, SpanKind.INTERNAL, contextOf(parent), {}));
      if (kind !== 'run') return;
      const { headers, method, message } = run.request;
      const spanKind = message ? SpanKind.CONSUMER : method ? SpanKind.SERVER : SpanKind.INTERNAL;
      const attributes = {
        'millrace.run': run.id,
        'http.request.method': method ?? undefined,
        'http.route': method ? flow.model.trigger?.http?.path : undefined,
        'messaging.message.id': message && toText(message.id ?? null),
      };
      contexts.set(
        frame,
        begin(flow.name, spanKind, propagator.extract(ROOT_CONTEXT, headers, defaultTextMapGetter), attributes),
      );
    },
    frameEnded: (frame, failure) => end(contexts.get(frame), failure),
    io(frame, step, sent, perform) {
      const attributes = {
        'http.request.method': sent.method,
        'messaging.destination.name': sent.send && frame.run.mask(sent.send.to.name),
        'messaging.message.id': sent.send?.message.id,
      };
      const context = begin(
        step.id ?? kindOf(step) ?? '',
        sent.send ? SpanKind.PRODUCER : SpanKind.CLIENT,
        contextOf(frame),
        attributes,
      );
      propagator.inject(context, undefined, { set: (_, name, value) => sent.addHeader?.(name, value) });
      return attempt(
        perform,
        (answer) => {
          if (answer.status !== undefined)
            trace.getSpan(context)?.setAttribute('http.response.status_code', answer.status);
          if ((answer.status ?? 0) >= 400) trace.getSpan(context)?.setStatus({ code: SpanStatusCode.ERROR });
          end(context, undefined);
          return answer;
        },
        (error) => {
          end(context, asFailure(error));
          throw error;
        },
      );
    },
  };
  return { observer, close: () => provider.shutdown().catch(lost) };
}

function end(context: Context | undefined, failure: Failure | undefined): void {
  const span = context && trace.getSpan(context);
  if (failure) span?.setStatus({ code: SpanStatusCode.ERROR }).setAttribute('error.type', failure.facts.kind);
  span?.end();
}
