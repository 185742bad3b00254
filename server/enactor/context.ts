import type { TextDocumentPositionParams } from 'vscode-languageserver';
import type { Diagram, EnactorFile, Item } from '../../language/enactor/diagram.ts';
import type { Estate } from '../../language/enactor/estate.ts';
import { mentionAt, type Mention } from '../../language/enactor/names.ts';
import { enactorFilesOf } from '../../language/enactor/project-estate.ts';
import { isXmlPath } from '../../language/enactor/recognise.ts';
import type { Project } from '../../language/project/project.ts';
import type { Document } from '../workspace/document.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** A file of a project that has a diagram. */
export interface EstateContext {
  readonly document: Document;
  readonly project: Project;
  readonly estate: Estate;
  /** Undefined in a YAML file. */
  readonly file: EnactorFile | undefined;
}

export interface EstateCursor extends EstateContext {
  readonly offset: number;
}

export function estateContextOf(workspace: Workspace, uri: string): EstateContext | undefined {
  const document = workspace.document(uri);
  if (!document) return undefined;
  const fileIn = (project: Project) => enactorFilesOf(project).find(({ path }) => path === document.path);
  const project = isXmlPath(document.path) ? workspace.projects().find(fileIn) : workspace.contextOf(uri)?.project;
  return project?.estate && { document, project, estate: project.estate, file: fileIn(project) };
}

export function estateCursorAt(
  workspace: Workspace,
  { textDocument, position }: TextDocumentPositionParams,
): EstateCursor | undefined {
  const context = estateContextOf(workspace, textDocument.uri);
  return context && { ...context, offset: context.document.offsetAt(position) };
}

/** Answers for a name of a diagram, in XML or YAML, and leaves all else to `otherwise`. */
export function atEstateName<Params extends TextDocumentPositionParams, Result, Other>(
  workspace: Workspace,
  answer: (mention: Mention, cursor: EstateCursor, params: Params) => Result,
  otherwise: (params: Params) => Other,
): (params: Params) => Result | Other {
  return (params) => {
    const cursor = estateCursorAt(workspace, params);
    const mention = cursor && mentionAt(cursor.project, cursor.document.path, cursor.offset);
    return mention ? answer(mention, cursor, params) : otherwise(params);
  };
}

export function itemAt({ items }: Diagram, offset: number): Item | undefined {
  return items.findLast(({ element }) => element.start < offset && offset < element.end);
}
