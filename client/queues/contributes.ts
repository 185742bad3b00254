import type { Contribution } from '../contribution.ts';

const view = 'millrace.queues';
const on = (item: string) => `view == ${view} && viewItem =~ /\\b(${item})\\b/`;
const whenTrusted = { category: 'Millrace', enablement: 'isWorkspaceTrusted' } as const;

/** These need a row of the view, so the palette leaves them out. */
const itemCommands = [
  { command: 'millrace.queues.send', title: 'Send Message…', icon: '$(send)', on: 'queue', inline: true },
  { command: 'millrace.queues.retry', title: 'Retry', icon: '$(redo)', on: 'deadLetter', inline: true },
  { command: 'millrace.queues.retryAll', title: 'Retry All…', icon: '$(redo)', on: 'deadLetters', inline: true },
  { command: 'millrace.queues.edit', title: 'Edit and Retry…', icon: '$(edit)', on: 'deadLetter', inline: true },
  { command: 'millrace.queues.redirect', title: 'Redirect…', on: 'message' },
  { command: 'millrace.queues.moveAll', title: 'Move All Messages…', on: 'filled' },
  { command: 'millrace.queues.delete', title: 'Delete…', icon: '$(trash)', on: 'message', inline: true, last: true },
  { command: 'millrace.queues.purge', title: 'Delete All Messages…', on: 'filled', last: true },
  { command: 'millrace.queues.unsubscribe', title: 'Drop Subscription…', on: 'orphan', last: true },
  {
    command: 'millrace.queues.offline',
    title: 'Take Offline',
    icon: '$(debug-disconnect)',
    on: 'online',
    inline: true,
  },
  { command: 'millrace.queues.online', title: 'Bring Online', icon: '$(plug)', on: 'offline', inline: true },
] as const;

export const contributes: Contribution = {
  views: { millrace: [{ id: view, name: 'Queues', icon: '$(inbox)' }] },
  viewsWelcome: [
    {
      view,
      when: '!isWorkspaceTrusted',
      contents:
        "Showing queues connects to the brokers that this folder's files name, so it needs your trust.\n[Manage Workspace Trust](command:workbench.trust.manage)",
    },
    {
      view,
      when: `isWorkspaceTrusted && ${view}.lacks == project`,
      contents:
        'Open a flow file to see the queues of its project, or start from a template.\n[New Project](command:millrace.newProject)',
    },
    {
      view,
      when: `isWorkspaceTrusted && ${view}.lacks == queues`,
      contents:
        'This project has no queues. Add a publish step or a queue trigger to a flow, and save. Its queue appears here, with no broker to install.',
    },
  ],
  commands: [
    { command: 'millrace.queues.refresh', title: 'Refresh Queues', icon: '$(refresh)', ...whenTrusted },
    ...itemCommands.map((each) => ({
      command: each.command,
      title: each.title,
      ...('icon' in each && { icon: each.icon }),
      ...whenTrusted,
    })),
  ],
  menus: {
    commandPalette: [
      { command: 'millrace.queues.refresh', when: `view.${view}.visible` },
      ...itemCommands.map(({ command }) => ({ command, when: 'false' })),
    ],
    'view/title': [{ command: 'millrace.queues.refresh', when: `view == ${view}`, group: 'navigation' }],
    'view/item/context': itemCommands.flatMap((each, index) =>
      [...('inline' in each ? ['inline'] : []), 'last' in each ? '9_delete' : '1_change'].map((group) => ({
        command: each.command,
        when: on(each.on),
        group: `${group}@${index}`,
      })),
    ),
  },
};
