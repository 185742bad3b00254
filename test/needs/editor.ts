import type { Need } from '../../scripts/setup/needs.ts';

export const need = { debian: ['chromium'], conda: { 'code-server': ['code-server'] } } satisfies Need;
