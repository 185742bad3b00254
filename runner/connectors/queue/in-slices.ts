import type { Delivery } from './contract.ts';

const slice = 16;

/**
 * Passes deliveries on a few at a time, with a turn of the event loop between. Running a large batch in one go would
 * keep the commit of the one before from going on, and the server would stand idle meanwhile.
 */
export function inSlices(receive: (delivery: Delivery) => void): (delivery: Delivery) => void {
  const waiting: Delivery[] = [];
  function pass(): void {
    const now = waiting.splice(0, slice);
    if (waiting.length > 0) setImmediate(pass);
    for (const delivery of now) receive(delivery);
  }
  return (delivery) => void (waiting.push(delivery) === 1 && setImmediate(pass));
}
