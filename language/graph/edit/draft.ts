import { parseFile, type ParsedFile } from '../../project/parsed-file.ts';
import { createProject, type Project } from '../../project/project.ts';
import { applyEdits } from '../../source/span.ts';
import type { Path } from '../graph.ts';
import { writeField } from './field-edits.ts';

/** A private-use character, which YAML writes as it is. */
const cursorMark = '\ue000';

/** The project as it would be with half-typed text in a field, and where the cursor would then be in the file. */
export function withDraft(project: Project, file: ParsedFile, path: Path, before: string, after: string) {
  const edits = writeField(file, path, before + cursorMark + after);
  const offset = applyEdits(file.text.replaceAll(cursorMark, ' '), edits).indexOf(cursorMark);
  const marked = applyEdits(file.text, edits);
  const draft = parseFile(file.kind, { path: file.path, text: marked.slice(0, offset) + marked.slice(offset + 1) });
  const files = project.files.map((each) => (each === file ? draft : each));
  return {
    project: { ...project, ...createProject(project.folder, files, project.environment) },
    file: draft as ParsedFile,
    offset,
  };
}
