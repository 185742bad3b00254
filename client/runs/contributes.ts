import type { Contribution } from '../contribution.ts';

const onRun = 'view == millrace.runs && viewItem == run';

export const contributes: Contribution = {
  viewsContainers: { activitybar: [{ id: 'millrace', title: 'Millrace', icon: 'client/runs/media/container.svg' }] },
  views: { millrace: [{ id: 'millrace.runs', name: 'Runs', icon: '$(history)' }] },
  viewsWelcome: [
    {
      view: 'millrace.runs',
      when: '!millrace.isRunning',
      contents:
        'While a project is running, each run is listed here with its steps.\n[Start Debugging](command:millrace.debug)',
    },
    {
      view: 'millrace.runs',
      when: 'millrace.isRunning',
      contents: 'No flow has run yet. Choose Send Request above a flow.',
    },
  ],
  commands: [
    { command: 'millrace.runs.again', title: 'Run Again', icon: '$(debug-rerun)' },
    { command: 'millrace.runs.saveAsTest', title: 'Save as Flow Test', icon: '$(beaker)' },
  ],
  menus: {
    'view/item/context': ['inline', 'navigation'].flatMap((group) => [
      { command: 'millrace.runs.again', when: onRun, group: `${group}@1` },
      { command: 'millrace.runs.saveAsTest', when: onRun, group: `${group}@2` },
    ]),
    commandPalette: ['millrace.runs.again', 'millrace.runs.saveAsTest'].map((command) => ({ command, when: 'false' })),
  },
};
