export interface Template {
  readonly title: string;
  readonly description: string;
  /** Its folder under examples/. */
  readonly example: string;
}

export const templates = {
  starter: {
    title: 'Starter',
    description: 'Takes an order over HTTP, and reads it from a queue.',
    example: 'orders',
  },
  api: {
    title: 'API orchestration',
    description: 'Calls two back ends, with a split, retries and handlers.',
    example: 'checkout',
  },
  queue: {
    title: 'Reliable queue',
    description: 'Stores SOAP requests, then feeds two systems. Embedded, or on RabbitMQ or ActiveMQ.',
    example: 'contacts',
  },
} satisfies Record<string, Template>;

export interface NewProject {
  readonly folder: string;
  /** Those that were written. */
  readonly files: readonly string[];
}
