import type { Contribution } from '../contribution.ts';

const inFlowFile = 'resourceLangId == millrace';

export const contributes: Contribution = {
  commands: [
    {
      command: 'millrace.build',
      title: 'Build',
      category: 'Millrace',
      icon: '$(package)',
      enablement: 'isWorkspaceTrusted',
    },
    {
      command: 'millrace.showBuildHistory',
      title: 'Show Build History',
      category: 'Millrace',
      enablement: 'isWorkspaceTrusted',
    },
  ],
  menus: {
    commandPalette: [
      { command: 'millrace.build', when: inFlowFile },
      { command: 'millrace.showBuildHistory', when: inFlowFile },
    ],
  },
};
