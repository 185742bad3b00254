import type { Contribution } from '../contribution.ts';

const inDiagram = 'millrace.isDiagram';
const running = { category: 'Millrace', enablement: 'isWorkspaceTrusted' } as const;
const inPicture = 'activeCustomEditorId == millrace.diagram';

export const contributes: Contribution = {
  // A diagram may have any name. The server starts only once a file turns out to be one.
  activationEvents: ['onLanguage:xml'],
  grammars: [{ scopeName: 'millrace.enactor', path: './syntaxes/enactor.tmLanguage.json', injectTo: ['text.xml'] }],
  commands: [
    { command: 'millrace.traceRoute', title: 'Trace Route…', category: 'Millrace' },
    { command: 'millrace.runEstate', title: 'Run the Estate', icon: '$(debug-alt)', ...running },
    { command: 'millrace.runDevice', title: 'Run One Device Type…', ...running },
    {
      command: 'millrace.toggleDevice',
      title: 'Take a Device Offline or Online…',
      icon: '$(debug-disconnect)',
      ...running,
    },
  ],
  menus: {
    commandPalette: [
      { command: 'millrace.traceRoute', when: `${inDiagram} || editorLangId == millrace` },
      ...['millrace.runDevice', 'millrace.toggleDevice'].map((command) => ({
        command,
        when: `${inDiagram} || ${inPicture} || editorLangId == millrace`,
      })),
      { command: 'millrace.runEstate', when: inDiagram },
    ],
    'editor/context': [{ command: 'millrace.traceRoute', when: inDiagram, group: 'navigation@9' }],
    'editor/title': [
      { command: 'millrace.toggleDevice', when: `${inDiagram} && debugType == millrace`, group: 'navigation' },
    ],
    'editor/title/run': ['millrace.runEstate', 'millrace.runDevice'].map((command, index) => ({
      command,
      when: inDiagram,
      group: `navigation@${index}`,
    })),
  },
  // Claiming the language would take F5 in every XML file. A chosen launch configuration still comes first.
  keybindings: [
    {
      command: 'millrace.runEstate',
      key: 'f5',
      when: `(${inDiagram} || ${inPicture}) && !inDebugMode && !debugConfigurationType`,
    },
  ],
};
