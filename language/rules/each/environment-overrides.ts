import { connectorTypes, type ConnectorOverride, type ConnectorTypeName } from '../../flow/connector.ts';
import { isWritten } from '../../flow/model.ts';
import { summaryOf } from '../../flow/read.ts';
import { missingField, unknownField } from '../../flow/shape-problems.ts';
import { environmentsIn } from '../../project/parsed-file.ts';
import { changeTo } from '../fixes.ts';
import { nearest, suggestion } from '../nearest.ts';
import type { FileContext, Rule } from '../rule.ts';

/** Each environment must leave whole connectors, and may change only constants that are declared. */
export const environmentOverrides: Rule = {
  file(context) {
    const { file, ask, report } = context;
    for (const { value: environment } of environmentsIn(file)) {
      for (const { name, value } of environment.connectors ?? []) checkConnector(context, name, value);
      for (const { name, key } of environment.constants ?? []) {
        if (ask('declaredIn', `constant ${name}`) || ask('isInDoubt', name)) continue;
        const likely = nearest(name, ask('names', 'constant'));
        const advice = suggestion(likely, 'Declare it under the top-level `constants` too.');
        report('unknown-variable', key, `There is no constant \`${name}\` to override. ${advice}`, () => [
          changeTo(likely, key),
        ]);
      }
    }
  },
};

function checkConnector({ file, ask, report }: FileContext, name: string, override: ConnectorOverride): void {
  const { base } = ask('connector', name);
  const type = override.type ?? (base as ConnectorTypeName | undefined);
  const node = override.$node;
  if (!type || node.kind !== 'map' || override.$incomplete) return;
  const shape = connectorTypes[type];
  const lacking = type === base ? [] : summaryOf(shape.fields).required.filter((field) => !isWritten(override, field));
  for (const field of lacking) {
    const problem = missingField(file, shape.fields, [field], node, override.$key);
    report('missing-field', problem, `Add \`${field}\`: a new \`type\` replaces the whole connector.`, problem.fixes);
  }
  for (const entry of node.entries) {
    if (entry.name === 'type' || entry.name.startsWith('x-') || Object.hasOwn(shape.fields, entry.name)) continue;
    const problem = unknownField(file, shape, node, entry);
    report(
      'unknown-field',
      problem,
      `\`${name}\` is of type \`${type}\`, which has no \`${entry.name}\`.`,
      problem.fixes,
    );
  }
}
