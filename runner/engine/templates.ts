import { compileExpression, compileText, type Resolve, type Scope } from '../../language/expression/compile.ts';
import type { Template } from '../../language/flow/template.ts';
import { isAwkwardKey, objectOf } from '../../language/values/objects.ts';
import { toText, type Value } from '../../language/values/value.ts';

export function compileTemplate<S extends Scope>(template: Template, resolve: Resolve<S>): (scope: S) => Value {
  switch (template.kind) {
    case 'constant': {
      const { value } = template;
      return () => value;
    }
    case 'expression':
      return compileExpression(template.expression, resolve);
    case 'text':
      return compileText(template.parts, resolve);
    case 'list': {
      const items = template.items.map((item) => compileTemplate(item, resolve));
      return (scope) => items.map((item) => item(scope));
    }
    case 'object': {
      const fields = template.entries.map(([key, value]) => ({
        key: compileTemplate(key, resolve),
        value: compileTemplate(value, resolve),
      }));
      if (template.entries.some(([key]) => key.kind !== 'constant' || isAwkwardKey(toText(key.value)))) {
        return (scope) => objectOf(fields.map(({ key, value }) => [toText(key(scope)), value(scope)]));
      }
      return (scope) => {
        const object: Record<string, Value> = {};
        for (const { key, value } of fields) object[key(scope) as string] = value(scope);
        return object;
      };
    }
  }
}
