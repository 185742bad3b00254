import { suggestion } from '../../rules/nearest.ts';
import { insertChildren } from '../../source/xml-edit.ts';
import { fieldsOf, type Field, type Item, type PropertiesFile } from '../diagram.ts';
import { addField } from '../edit.ts';
import { isKnownFunction, propertyNamed } from '../evaluate.ts';
import { expressionsIn, parseTemplate, type Expression } from '../expression.ts';
import { templatesOf } from '../read.ts';
import { atField, fix, type Context } from './rule.ts';

export function templates(context: Context): void {
  for (const item of context.estate.diagrams.flatMap(({ items }) => items)) {
    for (const field of templatesOf(item)) {
      const template = parseTemplate(field.value);
      const { fault } = template;
      if (fault) context.report('expression-syntax', atField(field, fault), fault.message);
      for (const expression of expressionsIn(template)) {
        checkProperty(context, field, expression);
        if (expression.form === 'variable' && field.tag === 'queueName')
          checkVariable(context, item, field, expression);
        if (expression.form === 'call' && !isKnownFunction(expression.name)) {
          const message = `Millrace does not have the function \`${expression.name}\`, so it cannot work this value out.`;
          context.report('invalid-value', atField(field, expression), message);
        }
      }
    }
  }
}

function checkProperty(
  { estate: { properties: file }, report, likely }: Context,
  field: Field,
  expression: Expression,
): void {
  const { name, at, hasDefault } = propertyNamed(expression) ?? {};
  if (!file || file.document.problems.length > 0 || name === undefined || hasDefault || file.properties.has(name))
    return;
  const meant = likely(name, file.properties.keys());
  const place = atField(field, at);
  report(
    'unknown-property',
    place,
    `enactor.xml has no property \`${name}\`. ${suggestion(meant, 'Add it there.')}`,
    () => [
      meant === undefined
        ? undefined
        : fix(`Change to ${meant}`, field.file, { start: place.start, end: place.end, text: meant }),
      declareProperty(file, name),
    ],
  );
}

function declareProperty(file: PropertiesFile, name: string) {
  const { document } = file;
  const added = { name: 'coreProperty', attributes: { name, value: '' } };
  return document.root && fix(`Add ${name} to enactor.xml`, file, insertChildren(document, document.root, [added]));
}

function checkVariable(
  { estate, report }: Context,
  item: Item,
  field: Field,
  variable: Expression & { name: string },
): void {
  const { name } = variable;
  const declared = [item, estate.byId.QUEUE.get(item.id) ?? item].flatMap((each) => fieldsOf(each, 'variable'));
  if (declared.some(({ value }) => value === name)) return;
  report(
    'undeclared-queue-variable',
    atField(field, variable),
    `Declare \`${name}\` among the queue's \`variables\`.`,
    () => [fix(`Declare the variable ${name}`, item.file, addField(item, 'variable', name))],
  );
}
