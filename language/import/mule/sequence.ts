import { Untranslatable, type Element } from '../bus/element.ts';
import { isBookkeeping, type Step } from '../bus/prune.ts';
import { literal } from '../yaml.ts';
import { kindOf, titleOf, type MuleFlow, type Processor } from './app.ts';
import { dbOperation } from './database.ts';
import { filters } from './filters.ts';
import { httpRequest } from './http.ts';
import { forItems, itemsOf } from './items.ts';
import { messageProcessors } from './message.ts';
import { outboundEndpoint } from './outbound.ts';
import { scopes } from './scopes.ts';

/** CXF's proxies pass a whole envelope on as it is. */
const soapProxy: Processor = (_flow, element) => {
  if (element.get('payload') !== 'envelope') throw new Untranslatable();
  return [];
};

const processors = new Map<string, Processor>([
  ...Object.entries({ ...messageProcessors, ...filters, ...scopes }),
  ...['select', 'insert', 'update', 'delete', 'execute-ddl', 'stored-procedure'].map(
    (name) => [`db:${name}`, dbOperation] as const,
  ),
  ['http:request', httpRequest],
  ['cxf:proxy-service', soapProxy],
  ['cxf:proxy-client', soapProxy],
]);

/** The names that Studio gives to elements by itself. */
const usualTitles =
  /^(?:(?:Set )?(?:Payload|Variable|Property)|Session Variable|Logger|Choice|HTTPS?|JMS|VM|AMQP.*|File|Database|Flow Reference|Async|For Each|Scatter-Gather|Until Successful|Transactional|Expression|Message Enricher|Processor Chain|\w+( Array)? to \w+)$/i;

/** The steps for processors that follow one another. */
export function sequence(flow: MuleFlow, elements: readonly Element[]): Step[] {
  // A response block runs on the way back.
  const isResponse = ({ name }: Element) => name === 'response';
  const rest = [...elements.filter((each) => !isResponse(each)), ...elements.filter(isResponse).reverse()];
  const steps: Step[] = [];
  for (let element; (element = rest.shift());) {
    const at = element;
    const translate = () => (isSplitter(at) ? splitter(flow, at, rest) : single(flow, at));
    // No run gets past a step that always fails, but what follows it is kept.
    steps.push(...(flow.slots ? translate() : flow.aside(() => [flow.point(flow.first), ...translate()]).steps));
  }
  return steps;
}

const isSplitter = (element: Element) => /^(?:collection-)?splitter$/.test(kindOf(element));

/** Takes from `rest` all that stands before the splitter's aggregator. */
function splitter(flow: MuleFlow, element: Element, rest: Element[]): Step[] {
  let depth = 1;
  const end = rest.findIndex(
    (each) => (depth += isSplitter(each) ? 1 : each.name === 'collection-aggregator' ? -1 : 0) === 0,
  );
  return flow.translate(element, () => {
    const over = itemsOf(flow, element, 'expression');
    const inner = rest.splice(0, end < 0 ? rest.length : end);
    if (end >= 0) rest.shift()!.settle();
    return forItems(flow, over, () => flow.process(inner), true);
  });
}

function single(flow: MuleFlow, element: Element): Step[] {
  const kind = kindOf(element);
  const processor = /(?:^|:)(?:outbound-)?endpoint$/.test(kind) ? outboundEndpoint : processors.get(kind);
  const steps = flow.translate(element, () => {
    if (!processor) throw new Untranslatable();
    return processor(flow, element.read());
  });
  if (steps.length === 1 && steps[0]!.notImported && changesPayload(element)) return flow.awaitPayloadOf(steps[0]!);
  const title = titleOf(element);
  const main = steps.find((step) => !isBookkeeping(step));
  const isWorthSaying = title && !usualTitles.test(title) && title !== element.get('name') && !main?.description;
  return steps.map((step) => (step === main && isWorthSaying ? { description: literal(title), ...step } : step));
}

function changesPayload(element: Element): boolean {
  if (element.name === 'transform-message') return element.parts.some(({ name }) => name === 'set-payload');
  return !/filter$|^logger$|variable$|propert(?:y|ies)$|^validation:/.test(kindOf(element));
}
