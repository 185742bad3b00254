import type { Need } from '../../scripts/setup/needs.ts';

// kcat carries librdkafka's mock Kafka cluster. Google's fake Pub/Sub is a Go package, which the tests compile.
export const need = {
  debian: ['kcat', 'golang-go', 'golang-google-cloud-dev'],
  conda: { moto: ['moto'] },
} satisfies Need;
