import type { Need } from '../../scripts/setup/needs.ts';

export const need = { debian: ['openssl'] } satisfies Need;
