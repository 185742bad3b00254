import type { QuickFix } from '../diagnostic.ts';
import type { ParsedFile } from '../project/parsed-file.ts';
import type { Project } from '../project/project.ts';
import { spanInScalar } from '../source/scalar-offsets.ts';
import type { Span, TextEdit } from '../source/span.ts';
import { EditRefused, removeAt, setValue } from '../source/yaml-edit.ts';
import { pathAt, pathTo, type YamlPath } from '../source/yaml-path.ts';
import { replaceWith } from '../source/yaml-problems.ts';
import type { YamlDocument, YamlNode, YamlScalar } from '../source/yaml-tree.ts';
import { toText, type Value } from '../values/value.ts';

// Building blocks for quick fixes. Each gives nothing if the edit cannot be made safely.

export type InFile = { readonly document: YamlDocument };

export function attempt(title: string, edit: () => readonly TextEdit[] | undefined): QuickFix | undefined {
  try {
    const edits = edit();
    return edits && { title, edits };
  } catch (error) {
    if (error instanceof EditRefused) return undefined;
    throw error;
  }
}

export function changeTo(name: string | undefined, at: Span): QuickFix | undefined {
  return name === undefined ? undefined : replaceWith(`Change to ${name}`, at, name);
}

/** Sets a value at a path under a node. */
export function setUnder(
  title: string,
  { document }: InFile,
  node: YamlNode,
  path: YamlPath,
  value: Value,
  before?: readonly string[],
): QuickFix | undefined {
  const base = pathTo(document.root, node);
  return attempt(title, () => base && setValue(document, [...base, ...path], value, before));
}

/** Removes a node, or what is at a path under it. */
export function removeUnder(
  title: string,
  { document }: InFile,
  node: YamlNode,
  ...path: YamlPath
): QuickFix | undefined {
  const base = pathTo(document.root, node);
  return attempt(title, () => base && removeAt(document, [...base, ...path]));
}

export function removeKey(title: string, { document }: InFile, key: YamlScalar): QuickFix | undefined {
  return attempt(title, () => removeAt(document, pathAt(document.root, key.start)));
}

/** Replaces a part of a scalar's decoded text, quoting the scalar anew only if it must. */
export function replaceInScalar(
  title: string,
  file: InFile,
  node: YamlScalar,
  inner: Span,
  text: string,
): QuickFix | undefined {
  const isPartOfBlock =
    (node.style === 'literal' || node.style === 'folded') && inner.end - inner.start < toText(node.value).length;
  if (isPartOfBlock || /^[\w.]+$/.test(text)) {
    return replaceWith(title, spanInScalar(file.document.text, node, inner), text);
  }
  const old = toText(node.value);
  return setUnder(title, file, node, [], old.slice(0, inner.start) + text + old.slice(inner.end));
}

/** Adds to a project-wide section: in this file if it has that section or there is no millrace.yaml, else there. */
export function declare(
  title: string,
  project: Project,
  file: ParsedFile,
  path: readonly [string, string],
  value: Value,
): QuickFix | undefined {
  const hasSection = file.model !== undefined && path[0] in file.model;
  const home = (hasSection ? undefined : project.files.find(({ kind }) => kind === 'project')) ?? file;
  const fix = attempt(title, () => setValue(home.document, path, value, ['flows', 'environments']));
  return fix && home !== file ? { title, edits: fix.edits.map((edit) => ({ ...edit, file: home.path })) } : fix;
}
