import { parseEnv } from 'node:util';
import { checkExpression } from '../../language/expression/check.ts';
import { signatureOf } from '../../language/expression/functions/calls.ts';
import { paramAt } from '../../language/expression/functions/declaration.ts';
import { functions } from '../../language/expression/functions/registry.ts';
import { parseCondition } from '../../language/expression/parse.ts';
import { childrenOf, type Expression } from '../../language/expression/syntax.ts';
import { typeLabel, unknownType, type Type } from '../../language/expression/types.ts';
import { flow as flowShape, stepsOf } from '../../language/flow/flow.ts';
import { enclosing } from '../../language/flow/model.ts';
import { isName } from '../../language/flow/names.ts';
import { variablesAt, type Variable } from '../../language/rules/scope.ts';
import { touches } from '../../language/source/span.ts';
import { describeFunction, describeVariable } from '../symbols/describe.ts';
import { pathOf } from '../symbols/mentions.ts';
import type { OpenExpression } from '../syntax/open-expression.ts';
import { readText } from '../workspace/disk.ts';
import type { Question, Suggestion } from './suggestion.ts';

/** Stands for the word at the cursor, so that what is half typed can be parsed. */
const probe = '$here';

const functionSuggestions = Array.from(functions.values(), (declaration): Suggestion => {
  const { name, params } = declaration;
  return {
    label: name,
    kind: 'function',
    detail: signatureOf(declaration).slice(name.length),
    documentation: describeFunction(declaration),
    snippet: params.length > 0 ? `${name}($0)` : `${name}()`,
  };
});

const keywords = ['true', 'false', 'null'].map((label): Suggestion => ({ label, kind: 'keyword' }));

export function expressionSuggestions(open: OpenExpression, question: Question): Suggestion[] {
  if (open.inText) return choices(open);
  const { file, project, offset } = question;
  const before = open.source.replace(/\w*$/, '');
  if (/^\d/.test(open.source.slice(before.length)) || /(?<![\w.])\d+\.$/.test(before)) return [];
  const variables = variablesAt(project, file, offset);
  const trail = trailTo(before, open);
  if (/\.\s*$/.test(before)) return fields(trail, variables, question);

  const locals = trail.flatMap((part) => (part.kind === 'lambda' ? part.params : []));
  const isCalled = /^\w*\(/.test(file.text.slice(offset, offset + 50));
  return [
    ...locals.map((label): Suggestion => ({ label, kind: 'local' })),
    ...variables.filter(({ isSet }) => isSet).map(variableSuggestion),
    ...(isCalled ? functionSuggestions.map((each) => ({ ...each, snippet: each.label })) : functionSuggestions),
    ...keywords,
  ];
}

function variableSuggestion(variable: Variable): Suggestion {
  const { name, kind, type, members } = variable;
  return {
    label: name,
    kind: kind === 'built-in' || kind === 'index' ? 'variable' : kind,
    detail: members ? (kind === 'step' ? 'step' : 'object') : typeLabel(type),
    documentation: describeVariable(variable),
  };
}

/** Between quotes, the texts that the function takes there. */
function choices({ brackets }: OpenExpression): Suggestion[] {
  const call = brackets.at(-1);
  const declaration = functions.get(call?.callee ?? '');
  const options = call && declaration?.params.length ? paramAt(declaration, call.argument).oneOf : undefined;
  return (options ?? []).map((label) => ({ label, kind: 'value' }));
}

/** The parts of the expression around the cursor, from the whole down, once it is closed off. */
function trailTo(before: string, { brackets }: OpenExpression): Expression[] {
  const closers = brackets
    .map(({ closer }) => closer)
    .reverse()
    .join('');
  const lastPath = /[\w.]*$/.exec(before.slice(-200))![0];
  const attempts = [before + probe + closers, `${before}${probe} : null${closers}`, lastPath + probe];
  for (const source of attempts) {
    const at = source.lastIndexOf(probe) + 1;
    const trail: Expression[] = [];
    for (
      let part = parseCondition(source).expression;
      part;
      part = childrenOf(part).find((child) => touches(child, at))
    ) {
      trail.push(part);
    }
    if (trail.length > 0) return trail;
  }
  return [];
}

function fields(trail: readonly Expression[], variables: readonly Variable[], question: Question): Suggestion[] {
  const member = trail.findLast((part) => part.kind === 'member');
  if (!member) return [];
  const named = (name: string) => variables.find((variable) => variable.name === name);
  const { object } = member;
  let type: Type = unknownType;
  checkExpression(trail[0]!, (name) => named(name)?.type, {
    onType: (part, found) => void (part === object && (type = found)),
  });
  const members = object.kind === 'variable' ? named(object.name)?.members : undefined;
  if (members) return Object.entries(members).map(([name, each]) => field(name, each.type, each.description));
  const path = pathOf(object);
  return [
    ...fieldsOfType(type),
    ...(path === 'env' ? Object.keys(parseEnv(readText(`${question.project.folder}/.env`) ?? '')) : []).map((name) =>
      field(name, '.env'),
    ),
    ...(path === 'cache' ? cacheKeys(question) : []).map((name) => field(name)),
    ...(path === undefined ? [] : fieldsRead(path, question)).map((name) => field(name)),
  ];
}

function fieldsOfType(type: Type): Suggestion[] {
  if (type.kind === 'list' || type.kind === 'text') return [field('length', 'number')];
  return type.kind === 'object' ? Object.entries(type.fields).map(([name, each]) => field(name, typeLabel(each))) : [];
}

function field(label: string, detail?: string, documentation?: string): Suggestion {
  const inBrackets = isName(label) ? {} : { text: `['${label.replace(/['\\]/g, '\\$&')}']`, reachesBack: 1 };
  return { label, kind: 'field', detail, documentation, ...inBrackets };
}

/** A body has no declared type, but the fields that the flow reads from it elsewhere are a good guess. */
function fieldsRead(path: string, { file, offset }: Question): string[] {
  const flow = enclosing(file.expressions.find(({ node }) => touches(node, offset))?.owner, flowShape);
  const isShared = path === 'env' || path === 'cache';
  const readsIn = (part: Expression): string[] => {
    const name =
      part.kind === 'member' && part.property.kind === 'literal' && pathOf(part.object) === path && part.property.value;
    return typeof name === 'string' ? [name] : childrenOf(part).flatMap(readsIn);
  };
  return file.expressions
    .filter(({ node, owner }) => !touches(node, offset) && (isShared || enclosing(owner, flowShape) === flow))
    .flatMap((site) => site.expressions.flatMap(readsIn));
}

function cacheKeys({ project }: Question): string[] {
  const steps = [...project.flows.values()].flatMap(stepsOf);
  return steps.flatMap(({ cache = [] }) => cache.map(({ name }) => name)).filter((name) => !name.includes('${'));
}
