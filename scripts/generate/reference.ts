// The language reference: one section for each declaration, with a table of its fields.
import { auth, authTypes } from '../../language/flow/auth.ts';
import { connector, connectorOverride, connectorTypes } from '../../language/flow/connector.ts';
import { fileShapes } from '../../language/flow/files.ts';
import { flowTest } from '../../language/flow/flow-test.ts';
import { flow } from '../../language/flow/flow.ts';
import { handler } from '../../language/flow/handler.ts';
import { param } from '../../language/flow/params.ts';
import { response } from '../../language/flow/response.ts';
import { resolved } from '../../language/flow/shape-at.ts';
import { expectation } from '../../language/flow/shape-problems.ts';
import { object, type Fields, type ObjectShape, type Shape } from '../../language/flow/shape.ts';
import { commonStepFields, step, stepKinds } from '../../language/flow/step.ts';
import type { StepKind } from '../../language/flow/steps/step-kind.ts';
import { trigger, triggerKinds } from '../../language/flow/trigger.ts';
import { withKey } from '../../server/symbols/describe.ts';
import { alternativesOf } from '../../server/syntax/shapes.ts';
import type { GeneratedFiles } from '../generated.ts';

interface Page {
  readonly title: string;
  /** What the page as a whole describes. */
  readonly shape?: Shape;
  readonly sections: Readonly<Record<string, Shape>>;
}

const kinds: Record<string, StepKind> = stepKinds;
const kindShapes = Object.fromEntries(Object.entries(kinds).map(([name, { shape }]) => [name, shape]));

const pages: Record<string, Page> = {
  files: {
    title: 'Files',
    sections: {
      'Project file': fileShapes.project,
      'Flow file': fileShapes.flow,
      'Test file': fileShapes.test,
      Test: flowTest,
    },
  },
  flow: { title: 'Flows', sections: { Flow: flow, Param: param, Handler: handler, Response: response } },
  triggers: { title: 'Triggers', shape: trigger, sections: triggerKinds },
  steps: {
    title: 'Steps',
    shape: step,
    sections: { 'Any step': object('Fields that stand beside any kind.', commonStepFields), ...kindShapes },
  },
  connectors: { title: 'Connectors', shape: connector, sections: connectorTypes },
  auth: { title: 'Auth', shape: auth, sections: authTypes },
};

const anchorOf = (title: string) => `#${title.toLowerCase().replaceAll(' ', '-')}`;

/** Where each shape that has a section of its own is described. */
const links = new Map<Shape, string>([
  [connectorOverride, 'some fields of a [connector](connectors.md)'],
  ...Object.entries(pages).flatMap(([page, { title, shape, sections }]): [Shape, string][] => [
    ...(shape ? [[shape, `[${title.toLowerCase().replace(/s$/, '')}](${page}.md)`] as [Shape, string]] : []),
    ...Object.entries(sections).map(([name, each]): [Shape, string] => [
      each,
      `[${name.toLowerCase()}](${page}.md${anchorOf(name)})`,
    ]),
  ]),
]);

export function generate(): GeneratedFiles {
  return Object.fromEntries(Object.entries(pages).map(([name, page]) => [`docs/reference/${name}.md`, pageText(page)]));
}

function pageText({ title, shape, sections }: Page): string {
  const blocks = [
    `<!-- Generated from language/flow by \`npm run generate\`. -->\n# ${title}`,
    shape?.description,
    Object.keys(sections)
      .map((name) => `[${name}](${anchorOf(name)})`)
      .join(' · '),
    ...Object.entries(sections).flatMap(([name, each]) => section(name, each, shape)),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function section(name: string, shape: Shape, parent: Shape | undefined): (string | undefined)[] {
  const body = objectIn(shape);
  const rows = body ? rowsOf(body.fields, '') : [];
  const results = Object.entries((parent === step && kinds[name]?.result) || {});
  return [
    `## ${name}`,
    [
      shape.description,
      ...(body === shape ? [] : [`Takes: ${takes(shape, false)}.`]),
      ...(body ? notesOn(body) : []),
    ].join(' '),
    exampleOf(name, shape, parent),
    table(['Field', 'Takes', 'Meaning'], rows),
    table(
      ['Result', 'Type', 'Meaning'],
      results.map(([field, { type, description }]) => [`\`${field}\``, type, description]),
    ),
  ];
}

/** Marked `yml`, since a `yaml` block in the docs is a whole file. */
function exampleOf(name: string, { example }: Shape, parent: Shape | undefined): string | undefined {
  if (!example) return undefined;
  const yaml = withKey(parent?.form === 'tagged' ? 'name' : parent ? name : name.toLowerCase(), example);
  return `\`\`\`yml\n${parent === step ? `- ${yaml.replaceAll('\n', '\n  ')}` : yaml}\n\`\`\``;
}

/** The object whose fields are listed under a shape: itself, or its items, unless they are described elsewhere. */
function objectIn(declared: Shape): ObjectShape | undefined {
  const shape = resolved(declared);
  if (shape.form === 'list' || shape.form === 'map')
    return links.has(resolved(shape.of)) ? undefined : objectIn(shape.of);
  return alternativesOf(shape).find((each) => each.form === 'object');
}

function rowsOf(fields: Fields, prefix: string): string[][] {
  return Object.entries(fields).flatMap(([name, field]) => {
    const inner = links.has(field) ? undefined : objectIn(field);
    const facts = [
      field.required && '**Required.**',
      resolved(field).description,
      field.default !== undefined && `Default: \`${field.default}\`.`,
      ...(inner ? notesOn(inner) : []),
    ];
    const path = `${prefix}${name}${field.form === 'map' ? '.NAME' : field.form === 'list' ? '[]' : ''}.`;
    return [
      [`\`${prefix}${name}\``, takes(field), facts.filter(Boolean).join(' ')],
      ...(inner ? rowsOf(inner.fields, path) : []),
    ];
  });
}

function notesOn({ shorthand, exclusive = [] }: ObjectShape): string[] {
  return [
    ...(shorthand ? [`A value by itself stands for \`${shorthand}\`.`] : []),
    ...exclusive.map(
      ({ fields, required }) =>
        `Write ${required ? '' : 'at most '}one of ${fields.map((name) => `\`${name}\``).join(', ')}.`,
    ),
  ];
}

function takes(declared: Shape, mayLink = true): string {
  const shape = resolved(declared);
  const told = (mayLink && links.get(shape)) || shape.expected;
  if (told) return told;
  switch (shape.form) {
    case 'object':
      return 'fields';
    case 'list':
      return shape.orOne ? `${takes(shape.of)}, or a list` : `list of ${takes(shape.of)}`;
    case 'map':
      return `map of ${takes(shape.of)}`;
    case 'either':
      return shape.options.map((option) => takes(option)).join(', or ');
    case 'computed':
      return `${takes(shape.of)}, or \`\${…}\``;
    case 'choice':
      return shape.options.map((option) => `\`${option}\``).join(', ');
    case 'duration':
    case 'size':
    case 'condition':
      return shape.form;
    case 'text':
      return shape.names ? 'name' : 'text';
    case 'template':
    case 'value':
      return `${shape.form === 'value' ? 'value' : 'text'}, with \`\${…}\``;
    default:
      return expectation(shape).replace(/^a /, '');
  }
}

function table(heading: readonly string[], rows: readonly string[][]): string | undefined {
  const line = (cells: readonly string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length > 0
    ? [line(heading), `|${'---|'.repeat(heading.length)}`, ...rows.map(line)].join('\n')
    : undefined;
}
