import type { Contribution } from '../contribution.ts';

export const contributes: Contribution = {
  viewsContainers: { activitybar: [{ id: 'millrace', title: 'Millrace', icon: 'client/runs/media/container.svg' }] },
};
