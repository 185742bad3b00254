import type { Diagnostic } from '../diagnostic.ts';
import type { Project } from '../project/project.ts';

export function checkProject(project: Project): Diagnostic[] {
  return project.files.flatMap((file) =>
    [...file.document.problems, ...file.problems].map((problem): Diagnostic => ({
      ...problem,
      file: file.path,
      severity: problem.code === 'leading-zero' ? 'warning' : 'error',
    })),
  );
}
