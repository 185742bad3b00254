import { withDraft } from '../../language/graph/edit/draft.ts';
import type { Target } from '../../language/graph/edit/editing.ts';
import { mappingAt } from '../../language/graph/edit/mapping.ts';
import { EditRefused } from '../../language/source/yaml-edit.ts';
import { completionsAt } from '../completion/complete.ts';
import type { FileContext, Workspace } from '../workspace/workspace.ts';
import type { AnswerTo, ParamsOf, Requests, Subject } from './protocol.ts';
import { renaming } from './renaming.ts';
import { openDiagram, type OpenDiagram } from './open-diagram.ts';

type Answers = {
  [Name in keyof Requests]: (
    open: OpenDiagram,
    params: ParamsOf<Name> & Subject,
    workspace: Workspace,
  ) => AnswerTo<Name> | Promise<AnswerTo<Name>>;
};

export async function answer<Name extends keyof Requests>(
  workspace: Workspace,
  name: Name,
  params: ParamsOf<Name> & Subject,
) {
  const open = openDiagram(workspace, params);
  try {
    return open ? await answers[name](open, params, workspace) : null;
  } catch (error) {
    if (!(error instanceof EditRefused)) throw error;
    return name === 'edit' ? { refusal: error.message } : null;
  }
}

const answers: Answers = {
  picture: async ({ diagram, documents, ...about }, options) => ({
    ...about,
    graph: await diagram.graph(options),
    device: options.device,
    versions: Object.fromEntries(documents.map(({ path, version }) => [path, version])),
  }),

  async edit({ diagram, documents, syntaxError }, { action, versions, ...options }, workspace) {
    if (syntaxError) throw new EditRefused('Correct the syntax error first.');
    if (documents.some(({ path, version }) => versions[path] !== version)) {
      throw new EditRefused('The text changed in the meantime, so nothing was done. Try again.');
    }
    const { file, edits, select } = renaming(workspace, action) ?? diagram.edit(await diagram.graph(options), action);
    const changes = Array.from(
      Map.groupBy(edits, (edit) => edit.file ?? file),
      ([path, own]) => {
        // The one that the edits were worked out from, although a layout may have let a newer one in.
        const document = documents.find((each) => each.path === path) ?? workspace.document(path)!;
        return { file: path, version: document.version, edits: own.map((edit) => document.editOf(edit)) };
      },
    );
    return { changes, select: select && { file, path: select } };
  },

  palette: ({ diagram }, { list }) => diagram.palette(list),
  form: ({ diagram }, { target }) => diagram.form(target),
  linkTargets: async ({ diagram }, params) => diagram.linkTargets(await diagram.graph(params), params.from),

  suggestions(_open, { target, before, after }, workspace) {
    return inFlowFile(workspace, target, (project, file) => {
      const draft = withDraft(project, file, target.path, before, after);
      const { span, suggestions } = completionsAt(draft);
      const typed = draft.file.text.slice(span.start, draft.offset).toLowerCase();
      // A form writes its own quotes and keys.
      const values = suggestions.filter(({ kind }) => kind !== 'key' && kind !== 'snippet');
      return values
        .filter(({ label }) => label.toLowerCase().startsWith(typed) && label.toLowerCase() !== typed)
        .map(({ label, detail, text = label, reachesBack }) => ({
          label,
          detail,
          text: reachesBack ? text : label,
          replaces: typed.length + (reachesBack ?? 0),
        }));
    });
  },

  mapping: (_open, { target, samples }, workspace) =>
    inFlowFile(workspace, target, (project, file) => mappingAt(project, file, target.path, samples)),
};

function inFlowFile<T>(
  workspace: Workspace,
  target: Target,
  work: (project: FileContext['project'], file: FileContext['file']) => T,
) {
  const context = workspace.contextOf(target.file);
  return context ? work(context.project, context.file) : null;
}
