import { fieldOf, labelOf, type Item } from './diagram.ts';
import type { Estate } from './estate.ts';
import { resolved } from './evaluate.ts';
import { isOutgoing, type Link } from './links.ts';
import { endpointHolders, queueDevice } from './places.ts';

/** A message crosses one link, and arrives at an item. */
export interface Hop {
  readonly link: Link;
  readonly to: Item;
  /** Where it then is. Undefined at a web service, or on a broker. */
  readonly device: string | undefined;
  /** How many hops came before it. */
  readonly depth: number;
  /** Set if the route ends here: `seen` at an item that is already listed, as in a cycle. */
  readonly end?: 'consumed' | 'called' | 'waits' | 'seen';
}

export interface Route {
  /** The device type that the message starts on. */
  readonly device: string;
  /** Depth first: each hop follows on from the nearest one before it that is less deep. */
  readonly hops: readonly Hop[];
}

/** Where a message goes from an application's output, for each device type that the output is linked on. */
export function traceRoute(estate: Estate, application: Item, output: string): Route[] {
  const first = estate.linksAt(application).filter((link) => isOutgoing(link) && link.port === output);
  const devices = new Set(first.flatMap((link) => link.devices));
  return [...devices].map((device) => ({
    device,
    hops: follow(
      estate,
      first.filter((link) => link.devices.includes(device)),
      device,
    ),
  }));
}

interface Step {
  readonly link: Link;
  /** Where the link's application or connector runs. */
  readonly on: string;
}

function follow(estate: Estate, first: readonly Link[], start: string): Hop[] {
  const hops: Hop[] = [];
  const seen = new Set<string>();
  const waiting = first.map((link) => ({ link, on: start, depth: 0 })).reverse();
  for (let step; (step = waiting.pop());) {
    const { link, on, depth } = step;
    const to = link.to!;
    const device = to.kind === 'queue' ? queueDevice(estate, link, on) : link.kind === 'call' ? undefined : on;
    const key = JSON.stringify([to.kind, to.id, device]);
    const isSeen = to.kind !== 'application' && seen.has(key);
    seen.add(key);
    const next = isSeen ? [] : onwardFrom(estate, to, device);
    const end = to.kind === 'application' ? 'consumed' : isSeen ? 'seen' : link.kind === 'call' ? 'called' : 'waits';
    hops.push({ link, to, device, depth, ...(next.length === 0 && { end }) });
    for (const onward of next.reverse()) waiting.push({ ...onward, depth: depth + 1 });
  }
  return hops;
}

function onwardFrom(estate: Estate, item: Item, device: string | undefined): Step[] {
  if (item.kind === 'application') return [];
  const goesOn = ({ link, on }: Step) =>
    item.kind === 'queue' ? queueDevice(estate, link, on) === device : item.kind !== 'connector' || on === device;
  return estate
    .linksAt(item)
    .filter(({ from }) => from === item)
    .flatMap((link) => link.devices.map((on) => ({ link, on })).filter(goesOn));
}

const endings = {
  consumed: 'Ends here.',
  called: 'Ends here.',
  waits: 'Stays here: nothing takes it further.',
  seen: 'Goes on as above.',
};

/** A hop in words, such as "Queue Sales" and "on POS, through LocalJDBC". */
export function describeHop(
  estate: Estate,
  { link, to, device, end }: Hop,
): { title: string; detail: string; ending?: string } {
  const names: Partial<Record<Item['kind'], string>> = {
    queue: 'Queue',
    connector: 'Queue connector',
    application: 'Application',
  };
  const port = to.kind === 'application' ? `, input ${link.port}` : '';
  const url =
    link.kind === 'call'
      ? endpointHolders(link)
          .map((holder) => fieldOf(holder, 'url'))
          .find(Boolean)
      : undefined;
  const place = device
    ? `on ${device}`
    : url
      ? `at ${resolved(url, estate) ?? url.value}`
      : to.kind === 'queue' && 'on no device';
  const detail = [place, link.provider && `through ${link.provider.id}`].filter(Boolean).join(', ');
  return {
    title: `${names[to.kind] ?? 'Web service'} ${labelOf(to)}${port}`,
    detail,
    ...(end && { ending: endings[end] }),
  };
}
