import { importGraph } from '../import-graph.ts';

/** Off Linux this one downloads a desktop VS Code, and needs nothing else. */
const editorSuite = 'test/e2e/suite.test.ts';

/** The test files that reach nothing in test/needs/, and so run on any system. */
export async function portableTests(files: string[]): Promise<string[]> {
  const graph = await importGraph(files);
  return files.filter((file) => {
    const reached = new Set([file]);
    for (const module of reached) graph[module]?.imports.forEach(({ path }) => reached.add(path));
    return file === editorSuite || ![...reached].some((module) => module.startsWith('test/needs/'));
  });
}
