import { labelOf, type Item } from '../../language/enactor/diagram.ts';
import type { Estate } from '../../language/enactor/estate.ts';
import type { Link } from '../../language/enactor/links.ts';
import { locate } from '../../language/enactor/locate.ts';
import type { Message } from '../connectors/queue/contract.ts';
import { MessageRequest } from '../delivery/message-request.ts';
import type { Generation } from '../engine/generation.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import type { Waypoint } from '../engine/observer.ts';
import type { FlowRequest } from '../engine/request.ts';
import { Network } from './network.ts';

/** A link, as it is used on one device type. */
export interface Wire {
  readonly link: Link;
  readonly device: string;
  /** The connector that holds its queue. */
  readonly connector: string;
  /** The device types that must be online for it to work. */
  readonly crosses: readonly string[];
}

const wirings = new WeakMap<Generation, Promise<Wiring>>();

export function wiringOf(generation: Generation): Promise<Wiring> {
  let wiring = wirings.get(generation);
  if (!wiring) {
    const network = generation.service('estate network', null, () => Network.open(generation.runtime));
    wirings.set(generation, (wiring = network.then((opened) => new Wiring(generation, opened))));
  }
  return wiring;
}

/** A generation's diagram, joined to its connectors. */
export class Wiring {
  readonly generation: Generation;
  readonly estate: Estate;
  readonly network: Network;
  /** The device type that each message for an application's input arrived on. */
  readonly arrivals = new WeakMap<FlowRequest, string>();
  readonly #waypoints = new Map<Item, Waypoint>();

  constructor(generation: Generation, network: Network) {
    this.generation = generation;
    this.estate = generation.project.estate!;
    this.network = network;
  }

  /** One for each link and each device type that is being run. */
  wiresOf(links: readonly Link[]): Wire[] {
    const { project, estateOptions } = this.generation;
    return links.flatMap((link) =>
      link.devices
        .filter((device) => device === (estateOptions.device ?? device))
        .map((device) => ({ link, device, ...locate(project, link, device) })),
    );
  }

  /** Lets the debugger stop a message at a connection or a queue connector. */
  passing(item: Item, message: Message): MaybePromise<void> {
    const { observer, clock } = this.generation.runtime;
    if (!observer?.passing) return;
    const request = new MessageRequest(message, {}, 1, false, clock.now());
    return observer.passing(this.#waypointOf(item), this.generation, request);
  }

  #waypointOf(item: Item): Waypoint {
    const label = item.kind === 'connection' ? `Connection ${item.id}` : labelOf(item);
    if (!this.#waypoints.has(item)) this.#waypoints.set(item, { file: item.file, span: item.element, label });
    return this.#waypoints.get(item)!;
  }
}
