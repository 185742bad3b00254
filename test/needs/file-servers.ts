import type { Need } from '../../scripts/setup/needs.ts';

export const need = {
  debian: ['openssh-server', 'libnss-wrapper', 'proftpd-core', 'proftpd-mod-crypto'],
} satisfies Need;
