import type { Need } from '../../scripts/setup/needs.ts';

export const need = { debian: ['mariadb-server', 'postgresql'] } satisfies Need;
