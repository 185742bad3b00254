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
  files: {
    title: 'Scheduled file import',
    description: 'Loads CSV files from a folder into a database, and writes a file of the rejected rows.',
    example: 'price-import',
  },
  enactor: {
    title: 'Enactor estate',
    description: 'Runs a connection diagram: a till, a back office and an estate manager.',
    example: 'estate',
  },
} satisfies Record<string, Template>;

export interface NewProject {
  readonly folder: string;
  /** Those that were written. */
  readonly files: readonly string[];
}
