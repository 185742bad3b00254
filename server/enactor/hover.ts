import { applicationOf, farEndOf, linksOfPort } from '../../language/enactor/bindings.ts';
import { fieldOf, labelOf, spanOfField, type Diagram, type Item } from '../../language/enactor/diagram.ts';
import type { Estate } from '../../language/enactor/estate.ts';
import { propertyOf, resolved } from '../../language/enactor/evaluate.ts';
import { devicesOf } from '../../language/enactor/hosts.ts';
import { itemKinds } from '../../language/enactor/items.ts';
import { mentionAt, type Mention } from '../../language/enactor/names.ts';
import { transportOf } from '../../language/enactor/places.ts';
import { templatesOf } from '../../language/enactor/read.ts';
import { describeHop, traceRoute } from '../../language/enactor/route.ts';
import { isSecretName } from '../../language/flow/secret-name.ts';
import { touches } from '../../language/source/span.ts';
import { elementAt, nameSpan } from '../../language/source/xml-tree.ts';
import type { Note } from '../hover/note.ts';
import { escaped } from '../symbols/describe.ts';
import { itemAt, type EstateCursor } from './context.ts';

const mostHops = 30;

export function estateNote(cursor: EstateCursor): Note | undefined {
  const { project, document, file, offset } = cursor;
  const mention = mentionAt(project, document.path, offset);
  const named = mention && describeName(mention, cursor);
  const value = file?.kind === 'diagram' ? valueNote(cursor, file) : undefined;
  if (named) return { span: mention, markdown: [named, value?.markdown].filter(Boolean).join('\n\n') };
  return value ?? (file?.kind === 'diagram' ? tagNote(file, offset) : undefined);
}

function describeName({ kind, owner, name }: Mention, { estate, project }: EstateCursor): string | undefined {
  switch (kind) {
    case 'property': {
      const value = propertyOf(estate, name);
      if (value === undefined)
        return `**${escaped(name)}** ${estate.properties ? 'is not in enactor.xml.' : 'needs an enactor.xml, and there is none.'}`;
      return `**${escaped(name)}** = ${isSecretName(name) ? '(hidden)' : escaped(value)}`;
    }
    case 'output':
      return describeOutput(estate, applicationOf(estate, owner), name);
    case 'input': {
      const sources = linksOfPort(estate, applicationOf(estate, owner), 'input', name).map((link) =>
        escaped(labelOf(farEndOf(link))),
      );
      return `**Input** of ${escaped(owner)}. ${sources.length > 0 ? `It reads ${sources.join(', ')}.` : 'Nothing leads to it.'}`;
    }
    case 'variable':
    case 'account':
      return undefined;
    default: {
      const item = estate.byId[kind].get(name);
      const mapped = project.settings?.enactor?.providers?.find((entry) => entry.name === name)?.value;
      const use = mapped ? `Mapped to the connector \`${mapped}\`` : 'Simulated';
      return item && describeItem(estate, item, kind === 'PROVIDER' || kind === 'SERVICE' ? use : undefined);
    }
  }
}

function describeItem(estate: Estate, item: Item, use: string | undefined): string {
  const setting = (tag: string) => resolved(fieldOf(item, tag), estate) ?? fieldOf(item, tag)?.value;
  const isProcess = item.kind === 'application' || item.kind === 'connector';
  const facts = [
    setting('queueDescription'),
    isProcess && `Runs on ${devicesOf(item, estate).join(', ')}`,
    item.kind === 'provider' && transportOf(item)?.title,
    [setting('httpMethod'), setting('url')].filter(Boolean).join(' '),
  ];
  const lines = [...facts.flatMap((fact) => (fact ? escaped(fact) : [])), ...(use ? [use] : [])];
  return [`**${itemKinds[item.kind].title}** ${escaped(labelOf(item))}`, '', ...lines.map((line) => `- ${line}`)].join(
    '\n',
  );
}

function describeOutput(estate: Estate, application: Item | undefined, name: string): string | undefined {
  if (!application) return undefined;
  const routes = traceRoute(estate, application, name).map(({ device, hops }) => {
    const lines = hops.slice(0, mostHops).map((hop) => {
      const { title, detail, ending = '' } = describeHop(estate, hop);
      return `${hop.depth + 1}\\. ${escaped(`${title}, ${detail}. ${ending}`.trim())}`;
    });
    return [`From ${escaped(device)}:`, ...lines, ...(hops.length > mostHops ? ['…'] : [])].join('  \n');
  });
  return [`**Output** of ${escaped(application.id)}.`, ...(routes.length > 0 ? routes : ['It leads nowhere.'])].join(
    '\n\n',
  );
}

function valueNote({ estate, offset }: EstateCursor, file: Diagram): Note | undefined {
  const item = itemAt(file, offset);
  const field = item && templatesOf(item).find((each) => touches(spanOfField(each), offset));
  if (!field) return undefined;
  const value = isSecretName(field.value) ? '(hidden)' : resolved(field, estate);
  const markdown =
    value === undefined
      ? 'Its value depends on something that is not known here.'
      : `Resolves to **${escaped(value)}**`;
  return { span: spanOfField(field), markdown };
}

function tagNote(file: Diagram, offset: number): Note | undefined {
  const [item, element] = [itemAt(file, offset), elementAt(file.document.root, offset)];
  if (!item || !element || !touches(nameSpan(element), offset)) return undefined;
  const { description, fields } = itemKinds[item.kind];
  const markdown = element === item.element ? description : fields[element.local]?.description;
  return markdown === undefined ? undefined : { span: nameSpan(element), markdown };
}
