import { checkExpression } from '../../language/expression/check.ts';
import { functions } from '../../language/expression/functions/registry.ts';
import type { Expression } from '../../language/expression/syntax.ts';
import { typeLabel, type Type } from '../../language/expression/types.ts';
import { variablesAt, type Variable } from '../../language/rules/scope.ts';
import { offsetInScalar, spanInScalar } from '../../language/source/scalar-offsets.ts';
import { touches, type Span } from '../../language/source/span.ts';
import type { Cursor } from '../feature.ts';
import { codeBlock, describeFunction, describeVariable, paragraphs } from '../symbols/describe.ts';
import { mentionAt } from '../symbols/mentions.ts';
import { constantValue } from './names.ts';
import type { Note } from './note.ts';

/** The function, variable or field at the cursor, with its type. */
export function expressionNote(cursor: Cursor): Note | undefined {
  const { file, project, offset } = cursor;
  const site = file.expressions.find(({ node }) => touches(node, offset));
  const at = site ? offsetInScalar(file.text, site.node, offset) : 0;
  const expression = site?.expressions.find((each) => touches(each, at));
  if (!site || !expression) return undefined;

  const variables = new Map(
    variablesAt(project, file, offset)
      .reverse()
      .map((each) => [each.name, each]),
  );
  let found: { part: Expression; type: Type; word: Span } | undefined;
  checkExpression(expression, (name) => variables.get(name)?.type, {
    onType(part, type) {
      const word = wordOf(part);
      if (word && touches(word, at)) found ??= { part, type, word };
    },
  });
  const markdown = found && describe(found.part, found.type, variables, cursor);
  return found && markdown ? { span: spanInScalar(file.text, site.node, found.word), markdown } : undefined;
}

function wordOf(part: Expression): Span | undefined {
  if (part.kind === 'call') return { start: part.start, end: part.start + part.name.length };
  if (part.kind === 'member') return part.property.kind === 'literal' ? part.property : undefined;
  return part.kind === 'variable' ? part : undefined;
}

function describe(
  part: Expression,
  type: Type,
  variables: ReadonlyMap<string, Variable>,
  cursor: Cursor,
): string | undefined {
  if (part.kind === 'call') {
    const declaration = functions.get(part.name);
    return declaration && describeFunction(declaration, true);
  }
  if (part.kind === 'variable') {
    const isLocal = mentionAt(cursor.file, cursor.offset)?.lambda;
    const variable = isLocal ? undefined : variables.get(part.name);
    if (!variable) return isLocal && codeBlock('typescript', `(parameter) ${part.name}: ${typeLabel(type)}`);
    return paragraphs(
      describeVariable(variable, true),
      variable.kind === 'constant' && constantValue(part.name, cursor.project),
    );
  }
  if (part.kind !== 'member' || part.property.kind !== 'literal') return undefined;
  const name = String(part.property.value);
  const members = part.object.kind === 'variable' ? variables.get(part.object.name)?.members : undefined;
  const member = members && Object.hasOwn(members, name) ? members[name] : undefined;
  return paragraphs(
    codeBlock('typescript', `(field) ${name}: ${member?.type ?? typeLabel(type)}`),
    member?.description,
  );
}
