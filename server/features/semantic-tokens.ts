import { SemanticTokensBuilder } from 'vscode-languageserver/node';
import type { Project } from '../../language/project/project.ts';
import { inFile, type Feature } from '../feature.ts';
import { appearances, type NameKind } from '../symbols/appearance.ts';
import { isDeclaration, kindOfRole, mentionsIn, type Mention } from '../symbols/mentions.ts';
import { declarationIn, homesOf } from '../symbols/resolve.ts';

const tokenTypes = [...new Set(Object.values(appearances).map(({ token }) => token))];

/** Colours each name by what it stands for, which the grammar cannot know. */
export const semanticTokens: Feature = (server) => {
  server.connection.languages.semanticTokens.on(({ textDocument }) => tokensIn({ textDocument }) ?? { data: [] });
  const tokensIn = inFile(server, ({ document, file, project }) => {
    const builder = new SemanticTokensBuilder();
    let done = 0;
    for (const mention of mentionsIn(file).all) {
      const { start, end } = document.rangeOf(mention);
      if (mention.start < done || start.line !== end.line) continue;
      done = mention.end;
      const type = tokenTypes.indexOf(appearances[meaningOf(mention, project)].token);
      builder.push(start.line, start.character, end.character - start.character, type, Number(isDeclaration(mention)));
    }
    return { data: builder.build().data };
  });
  return { semanticTokensProvider: { legend: { tokenTypes, tokenModifiers: ['declaration'] }, full: true } };
};

function meaningOf(mention: Mention, project: Project): NameKind {
  const { name, role, flow } = mention;
  const kind = kindOfRole(role);
  if (kind !== 'target' && kind !== 'variable') return kind;
  const [home] = homesOf(mention, project);
  if (home === 'flow') return 'flow';
  if (home === 'constant' && project.constants.has(name)) return 'constant';
  const declaration = flow && home === flow && declarationIn(flow, name);
  return declaration ? kindOfRole(declaration.role) : 'variable';
}
