import type { Contribution } from '../contribution.ts';

const launch = { type: 'millrace', request: 'launch', name: 'Run flows', program: '${workspaceFolder}' };

const inRequest = 'resourceFilename =~ /\\.millrace-request\\.yaml$/';

export const contributes: Contribution = {
  activationEvents: ['onDebugResolve:millrace'],
  settings: {
    'millrace.codeLens': {
      type: 'boolean',
      default: true,
      scope: 'resource',
      description: 'Shows Run, Debug and Send Request above each flow.',
    },
  },
  commands: [
    { command: 'millrace.sendRequest', title: 'Send Request…', category: 'Millrace' },
    { command: 'millrace.request.send', title: 'Send This Request', category: 'Millrace', icon: '$(play)' },
  ],
  menus: {
    commandPalette: [
      { command: 'millrace.sendRequest', when: 'editorLangId == millrace' },
      { command: 'millrace.request.send', when: inRequest },
    ],
    'editor/title': [{ command: 'millrace.request.send', when: inRequest, group: 'navigation' }],
  },
  keybindings: [
    { command: 'millrace.request.send', key: 'ctrl+enter', mac: 'cmd+enter', when: `editorTextFocus && ${inRequest}` },
  ],
  breakpoints: [{ language: 'millrace' }, { language: 'xml' }],
  debuggers: [
    {
      type: 'millrace',
      label: 'Millrace',
      languages: ['millrace'],
      configurationAttributes: {
        launch: {
          properties: {
            program: {
              type: 'string',
              description:
                "A project's folder, or one of its files. A test file runs its tests. Default: the open file.",
            },
            env: { type: 'string', description: 'The environment to use. Default: the one chosen in the status bar.' },
            port: { type: 'integer', description: 'The port of the main listener; 0 picks a free one.' },
            data: {
              type: 'string',
              description: 'Where queues and databases are kept. Default: .millrace in the project.',
            },
            device: { type: 'string', description: 'The only device type of an Enactor diagram to run.' },
            poll: {
              type: 'integer',
              minimum: 1,
              description: "Milliseconds, in place of the poll intervals of a diagram's queue connectors.",
            },
            stopOnEntry: { type: 'boolean', description: 'Stops at the first step that runs.' },
            proceed: { type: 'boolean', description: 'Runs the sound flows although others have errors.' },
          },
        },
      },
      initialConfigurations: [launch],
    },
  ],
};
