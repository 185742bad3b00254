import { suggestion, ticked } from '../../rules/nearest.ts';
import { fieldOf, idField, type Diagram, type Field, type Item } from '../diagram.ts';
import { changeField, setField } from '../edit.ts';
import { idSpaces } from '../estate.ts';
import { resolved, wholeNumber } from '../evaluate.ts';
import { itemKinds, type FieldDeclaration } from '../items.ts';
import { isServiceProvider } from '../links.ts';
import { transportOf } from '../places.ts';
import { atField, atId, changeTo, fix, type Context } from './rule.ts';

const requiredTags = new Map(
  Object.entries(itemKinds).map(([kind, { fields }]) => [
    kind,
    Object.keys(fields).filter((tag) => fields[tag]!.required),
  ]),
);

export function missingFields({ estate, report }: Context): void {
  for (const item of [...estate.items, ...estate.links.filter(({ inbound }) => !inbound).map((link) => link.item)]) {
    for (const tag of requiredTags.get(item.kind)!) {
      if (fieldOf(item, tag)) continue;
      const value = (tag === 'queueName' ? item.id : fieldOf(item, 'name')?.value.replace(/\s/g, '')) || 'TODO';
      report('missing-field', atId(item), `This ${nounOf(item)} needs a \`${tag}\`.`, () => [
        fix(`Add ${tag}`, item.file, ...setField(item, tag, value)),
      ]);
    }
  }
}

export function nounOf({ kind }: Item): string {
  return itemKinds[kind].title.toLowerCase();
}

export function duplicates(context: Context): void {
  for (const diagram of context.estate.diagrams) duplicateIds(context, diagram);
}

function duplicateIds({ report }: Context, { items }: Diagram): void {
  for (const all of Map.groupBy(items, ({ kind }) => idSpaces[kind] ?? kind).values()) {
    const first = new Map<string, Item>();
    for (const item of all) {
      const earlier = item.id && item.kind !== 'group' ? first.get(item.id) : undefined;
      if (!earlier) first.set(item.id, item);
      else {
        report(
          'duplicate-name',
          atId(item),
          `Another ${nounOf(earlier)} has the id \`${item.id}\`. Give this one its own.`,
          () => [changeTo(freeId(item.id, first), idField(item)!)],
        );
      }
    }
  }
}

function freeId(id: string, taken: ReadonlyMap<string, Item>): string {
  const stem = id.replace(/\d+$/, '');
  let number = 2;
  while (taken.has(stem + number)) number++;
  return stem + number;
}

export function values(context: Context): void {
  for (const item of context.estate.diagrams.flatMap(({ items }) => items)) {
    const { fields } = itemKinds[item.kind];
    for (const field of item.fields) checkValue(context, field, fields[field.tag]!);
    const factory = fieldOf(item, 'connectionFactoryClassName');
    if (factory && !isServiceProvider(item) && !transportOf(item)) {
      const message =
        'Millrace does not know this factory, so it takes it to keep its queues on the device that uses it.';
      context.report('unknown-factory', atField(factory), message);
    }
  }
}

function checkValue({ estate, report, likely }: Context, field: Field, { min, options }: FieldDeclaration): void {
  if (min !== undefined) {
    const value = resolved(field, estate);
    if (value === undefined || wholeNumber(value, min) !== undefined) return;
    const message = `\`${field.tag}\` takes a whole number of ${min} or more. Until it is one, the default applies.`;
    const fallback = field.tag === 'batchSize' ? '10' : '30000';
    report('invalid-value', atField(field), message, () => [
      fix(`Use the default, ${fallback}`, field.file, changeField(field, fallback)),
    ]);
  } else if (
    options &&
    !field.tag.endsWith('Type') &&
    !options.some((option) => option.toLowerCase() === field.value.toLowerCase())
  ) {
    // A link's types are only hints, and not all of them are known.
    const meant = likely(field.value, options);
    report(
      'invalid-value',
      atField(field),
      `\`${field.tag}\` takes ${ticked(options)}. ${suggestion(meant, '')}`.trim(),
      () => [changeTo(meant, field)],
    );
  }
}
