import type { Need } from '../../scripts/setup/needs.ts';

export const need = {
  debian: ['mariadb-server', 'postgresql'],
  conda: { mysql: ['mysql-server=9'] },
} satisfies Need;
