import { nameOf, type ModelNode } from '../../language/flow/model.ts';
import { isBuiltIn, paramsOf, type Project } from '../../language/project/project.ts';
import { variablesAt } from '../../language/rules/scope.ts';
import type { Cursor } from '../feature.ts';
import { codeBlock, describeVariable, escaped, paragraphs, triggerLabel } from '../symbols/describe.ts';
import { kindOfRole, mentionAt, type Mention } from '../symbols/mentions.ts';
import { declarationsOf, directionOf, referencesTo } from '../symbols/occurrences.ts';
import type { Note } from './note.ts';

const longestValue = 500;
const mostFlows = 10;

/** What the name at the cursor stands for. */
export function nameNote({ file, project, offset }: Cursor): Note | undefined {
  const mention = mentionAt(file, offset);
  if (!mention) return undefined;
  const markdown = directionOf(mention)
    ? describeAddress(mention, project)
    : describe(declarationsOf(mention, project)[0] ?? mention, project);
  return markdown ? { span: mention, markdown } : undefined;
}

const heading = (kind: string, text: string) => codeBlock('typescript', `(${kind}) ${text}`);
const paramList = (params: ReturnType<typeof paramsOf>) =>
  params.map(({ name, value }) => `${name}: ${value.type}`).join(', ');

function describe({ name, role, file, start }: Mention, project: Project): string | undefined {
  const kind = kindOfRole(role);
  switch (kind) {
    case 'flow': {
      const flow = project.flows.get(name);
      return (
        flow &&
        paragraphs(
          heading(kind, `${name}(${paramList(paramsOf(flow, project))})`),
          escaped(flow.description ?? ''),
          `Trigger: ${escaped(triggerLabel(flow.trigger))}`,
        )
      );
    }
    case 'connector': {
      const connector = project.connectors.get(name);
      if (!connector) return undefined;
      const where = isBuiltIn(connector) ? 'Built in.' : addressOf(connector);
      return paragraphs(heading(kind, `${name}: ${connector.type}`), connector.$shape.description, where);
    }
    case 'auth': {
      const auth = project.auth.get(name);
      return auth && paragraphs(heading(kind, `${name}: ${auth.type}`), auth.$shape.description);
    }
    case 'paramSet': {
      const params = project.paramSets.get(name);
      return params && heading('param set', `${name}: { ${paramList(params)} }`);
    }
    default: {
      const variable = variablesAt(project, file, start).find((each) => each.name === name);
      return (
        variable &&
        paragraphs(describeVariable(variable, true), variable.kind === 'constant' && constantValue(name, project))
      );
    }
  }
}

/** Where it points in the chosen environment, less any password in the URL. */
function addressOf(connector: ModelNode): string | undefined {
  return 'url' in connector
    ? codeBlock('millrace', `url: ${String(connector.url).replace(/(?<=\/\/)[^/]*@/, '')}`)
    : undefined;
}

/** As it is written for the chosen environment. */
export function constantValue(name: string, { constants }: Project): string | undefined {
  const constant = constants.get(name);
  if (!constant) return undefined;
  const { start, end } = constant.value.node;
  const text = constant.file.text.slice(start, end);
  return text.length > longestValue || text.includes('\n') ? undefined : codeBlock('millrace', `${name}: ${text}`);
}

function describeAddress(mention: Mention, project: Project): string {
  const references = referencesTo(mention, project);
  const flowsThat = (direction: string) => {
    const names = [
      ...new Set(references.flatMap((each) => (each.flow && directionOf(each) === direction ? nameOf(each.flow) : []))),
    ];
    const more = names.length > mostFlows ? ` and ${names.length - mostFlows} more` : '';
    return names.length > 0 ? names.slice(0, mostFlows).map(escaped).join(', ') + more : 'no flow of this project';
  };
  return paragraphs(
    heading(kindOfRole(mention.role), mention.name),
    `Sent to by ${flowsThat('send')}.`,
    `Consumed by ${flowsThat('receive')}.`,
  );
}
