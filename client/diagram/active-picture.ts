import { TabInputCustom, window, type Uri } from 'vscode';

export const viewType = 'millrace.diagram';

/** The file whose diagram has the focus. */
export function activePicture(): Uri | undefined {
  const tab = window.tabGroups.activeTabGroup.activeTab?.input;
  return tab instanceof TabInputCustom && tab.viewType === viewType ? tab.uri : undefined;
}

/** At a stop, VS Code opens the text in the group that has the focus, where it would cover the picture. */
export function leavePicture(): void {
  const text = window.visibleTextEditors.find(({ viewColumn }) => viewColumn !== undefined);
  if (text && activePicture()) void window.showTextDocument(text.document, text.viewColumn);
}
