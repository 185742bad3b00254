import type { Destination, Message, Send } from '../connectors/queue/contract.ts';
import type { Clock } from '../engine/clock.ts';

/**
 * Where a system cannot delay a message, it waits in these queues. All that enter a lane stay equally long, so its
 * head is always the next to leave, however many there are. A message goes from lane to lane until it is due.
 */
export const lanes = [
  { queue: 'millrace.delay.4m', stay: 240_000 },
  { queue: 'millrace.delay.15s', stay: 15_000 },
  { queue: 'millrace.delay.1s', stay: 1000 },
] as const;

const ticketHeader = 'millrace-delay';

interface Ticket {
  readonly version: 1;
  readonly to: Destination;
  readonly due: number;
  /** When it leaves its present lane. */
  readonly leaves: number;
}

export function routeDelayed(sends: readonly Send[], clock: Clock): readonly Send[] {
  if (sends.every(({ due, connector }) => due === undefined || connector.delays)) return sends;
  return sends.map((send) => intoLane(send, clock.now()));
}

function intoLane(send: Send, now: number): Send {
  const { connector, to, message, due } = send;
  if (due === undefined || connector.delays) return send;
  if (due <= now) return { connector, to, message };
  const lane = lanes.find(({ stay }) => stay <= due - now) ?? lanes[2];
  const ticket: Ticket = { version: 1, to, due, leaves: Math.min(due, now + lane.stay) };
  const headers = { ...message.headers, [ticketHeader]: JSON.stringify(ticket) };
  return { connector, to: { kind: 'queue', name: lane.queue }, message: { ...message, headers } };
}

/** Splits a message from a lane into its ticket and what was sent. Gives nothing if it has no ticket that we can read. */
export function readTicket(waiting: Message): { ticket: Ticket; message: Message } | undefined {
  const { [ticketHeader]: written = '', ...headers } = waiting.headers;
  try {
    const ticket = JSON.parse(written) as Ticket;
    const whole = ticket.version === 1 && typeof ticket.to.name === 'string' && ticket.leaves <= ticket.due;
    return whole ? { ticket, message: { ...waiting, headers } } : undefined;
  } catch {
    return undefined;
  }
}
