import { nameOf, spanOf, type ModelNode } from '../../language/flow/model.ts';
import { fileKindOf } from '../../language/project/membership.ts';
import { flowsIn, testsIn } from '../../language/project/parsed-file.ts';
import { atCursor, inFile, type Feature } from '../feature.ts';
import type { Document } from '../workspace/document.ts';
import { whenQuiet } from '../workspace/when-quiet.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { expressionAt, inlineValues } from './expressions.ts';
import type { FlowsOfFile, Named, SampleRequestParams, TestFile } from './protocol.ts';

export const running: Feature = (server) => {
  const { connection, workspace } = server;
  connection.onRequest(
    'millrace/flows',
    inFile(server, ({ document, file, project }): FlowsOfFile => {
      const flows = flowsIn(file);
      return {
        flows: flows.filter(({ value }) => !value.exclude).map(({ value }) => named(value, document)),
        project: [project.folder, ...project.files.map(({ path }) => path)],
      };
    }),
  );
  connection.onRequest(
    'millrace/sampleRequest',
    inFile(server, async ({ project }, params: SampleRequestParams) => {
      const flow = project.flows.get(params.flow);
      return flow ? (await import('./sample-request.ts')).sampleRequest(flow, project) : null;
    }),
  );
  connection.onRequest('millrace/expressionAt', atCursor(server, expressionAt));
  connection.languages.inlineValue.on(
    inFile(server, (context, params) => inlineValues(context, params.context.stoppedLocation.start)),
  );

  let isFollowed = false;
  const tellOfTests = whenQuiet(() => void connection.sendNotification('millrace/testsChanged'));
  workspace.onDidChange((path) => isFollowed && (path === undefined || fileKindOf(path) !== 'flow') && tellOfTests());
  connection.onRequest('millrace/tests', () => {
    isFollowed = true;
    return testFiles(workspace);
  });
  return { inlineValueProvider: true };
};

function testFiles(workspace: Workspace): TestFile[] {
  return [...workspace.projects()].flatMap(({ files }) =>
    files.flatMap((file) => {
      const document = workspace.document(file.path);
      if (file.kind !== 'test' || !document) return [];
      const tests = testsIn(file).map(({ value }) => named(value, document));
      return { uri: document.uri, project: files[0]!.path, tests };
    }),
  );
}

function named(model: ModelNode, document: Document): Named {
  return { name: nameOf(model), range: document.rangeOf({ start: spanOf(model).start, end: model.$node.end }) };
}
