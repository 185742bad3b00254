import type { Contribution } from '../contribution.ts';

const isFlowFile = 'resourceLangId == millrace';
const hasDiagram = `${isFlowFile} || (resourceLangId == xml && millrace.isDiagram)`;

export const contributes: Contribution = {
  // As a custom editor, the diagram gets undo, save and the recovery of unsaved work from VS Code.
  customEditors: [
    {
      viewType: 'millrace.diagram',
      displayName: 'Millrace Diagram',
      priority: 'option',
      selector: ['*.flow.{yaml,yml}', 'millrace.{yaml,yml}', '*.xml'].map((filenamePattern) => ({ filenamePattern })),
    },
  ],
  commands: [
    { command: 'millrace.openDiagram', title: 'Open Diagram', category: 'Millrace', icon: '$(type-hierarchy-sub)' },
  ],
  menus: {
    'editor/title': [
      {
        command: 'millrace.openDiagram',
        when: `(${hasDiagram}) && activeCustomEditorId != millrace.diagram`,
        group: 'navigation',
      },
    ],
    commandPalette: [{ command: 'millrace.openDiagram', when: `millrace.isInUse || ${isFlowFile}` }],
    'explorer/context': [{ command: 'millrace.openDiagram', when: isFlowFile, group: 'navigation@40' }],
  },
  keybindings: [
    { command: 'millrace.openDiagram', key: 'ctrl+k v', mac: 'cmd+k v', when: `editorTextFocus && (${hasDiagram})` },
  ],
};
