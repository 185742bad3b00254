import type { Need } from '../../scripts/setup/needs.ts';

export const need = { conda: { actionlint: ['actionlint'] } } satisfies Need;
