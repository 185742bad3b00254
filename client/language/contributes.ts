import type { Contribution } from '../contribution.ts';

export const contributes: Contribution = {
  activationEvents: ['workspaceContains:**/millrace.{yaml,yml}', 'workspaceContains:**/*.flow.{yaml,yml}'],
  // A language of its own keeps general YAML extensions from reporting on flows.
  languages: [
    {
      id: 'millrace',
      aliases: ['Millrace'],
      extensions: ['.flow.yaml', '.flow.yml', '.flowtest.yaml', '.flowtest.yml'],
      filenames: ['millrace.yaml', 'millrace.yml'],
      configuration: './syntaxes/language-configuration.json',
      icon: { light: './client/media/file.svg', dark: './client/media/file.svg' },
    },
  ],
  grammars: [{ language: 'millrace', scopeName: 'source.millrace', path: './syntaxes/millrace.tmLanguage.json' }],
  commands: [
    { command: 'millrace.chooseEnvironment', title: 'Choose Environment…', category: 'Millrace' },
    { command: 'millrace.paramsFromSample', title: 'Generate Params from a Sample…', category: 'Millrace' },
  ],
  menus: {
    commandPalette: [
      { command: 'millrace.chooseEnvironment', when: 'millrace.isInUse' },
      { command: 'millrace.paramsFromSample', when: 'editorLangId == millrace' },
    ],
    'editor/context': [
      { command: 'millrace.paramsFromSample', when: 'editorLangId == millrace', group: '1_modification' },
    ],
  },
  configurationDefaults: {
    '[millrace]': {
      'editor.insertSpaces': true,
      'editor.tabSize': 2,
      'editor.autoIndent': 'advanced',
      'editor.quickSuggestions': { other: true, comments: false, strings: true },
      'editor.semanticHighlighting.enabled': true,
      'editor.wordBasedSuggestions': 'off',
    },
  },
};
