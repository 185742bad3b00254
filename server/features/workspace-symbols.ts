import type { SymbolInformation } from 'vscode-languageserver';
import { flow } from '../../language/flow/flow.ts';
import { enclosing, nameOf } from '../../language/flow/model.ts';
import type { NameSite } from '../../language/flow/read.ts';
import type { Feature } from '../feature.ts';
import { symbolKindOf } from '../symbols/appearance.ts';
import { kindOfRole } from '../symbols/mentions.ts';

export const workspaceSymbols: Feature = ({ connection, workspace }) => {
  connection.onWorkspaceSymbol(({ query }) => {
    const files = [...workspace.projects()].flatMap((project) => project.files);
    return files.flatMap(({ path, names }) =>
      names
        .filter((site) => isListed(site) && hasLettersOf(query, site.name))
        .map(({ name, role, node, owner }): SymbolInformation => {
          const container = enclosing(owner, flow);
          const location = workspace.document(path)!.locationOf(node);
          return {
            name,
            kind: symbolKindOf(kindOfRole(role)),
            location,
            ...(container && { containerName: nameOf(container) }),
          };
        }),
    );
  });
  return { workspaceSymbolProvider: true };
};

/** A flow's variables would drown the rest. A queue is listed where it is consumed. */
function isListed({ role, name }: NameSite): boolean {
  if (name.trim() === '') return false;
  return 'declares' in role
    ? !['param', 'variable', 'item'].includes(role.declares)
    : 'to' in role && role.to === 'receive';
}

/** The protocol asks for a loose match: the letters in order, in any case. The editor ranks them. */
function hasLettersOf(query: string, name: string): boolean {
  const lower = name.toLowerCase();
  let from = 0;
  return [...query.toLowerCase()].every((letter) => (from = lower.indexOf(letter, from) + 1) > 0);
}
