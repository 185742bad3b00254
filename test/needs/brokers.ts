import type { Need } from '../../scripts/setup/needs.ts';

// Debian has RabbitMQ 3.10 and conda-forge has 4. The JDK runs a test of ActiveMQ's own Java client.
export const need = {
  debian: ['rabbitmq-server', 'activemq', 'default-jdk-headless'],
  conda: { rabbitmq: ['rabbitmq-server=4'] },
} satisfies Need;
