import type { Contribution } from '../contribution.ts';

const launch = { type: 'millrace', request: 'launch', name: 'Run flows', program: '${workspaceFolder}' };

export const contributes: Contribution = {
  activationEvents: ['onDebugResolve:millrace'],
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
              description: "A project's folder, or one of its files. Default: the open file.",
            },
            env: { type: 'string', description: 'The environment to use. Default: the one chosen in the status bar.' },
            port: { type: 'integer', description: 'The port of the main listener; 0 picks a free one.' },
            data: {
              type: 'string',
              description: 'Where queues and databases are kept. Default: .millrace in the project.',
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
