import { applicationOf, inputsOf } from '../../language/enactor/bindings.ts';
import { enactorSettings, inputTrigger, outputFields } from '../../language/enactor/declarations.ts';
import { fieldOf } from '../../language/enactor/diagram.ts';
import type { Estate } from '../../language/enactor/estate.ts';
import { portsOf } from '../../language/enactor/links.ts';
import type { Shape } from '../../language/flow/shape.ts';
import { entryOf, type YamlNode } from '../../language/source/yaml-tree.ts';
import type { Suggestion } from '../completion/suggestion.ts';
import type { Slot } from '../syntax/slot.ts';
import { itemNames, plainNames } from './xml-completion.ts';

/** The diagram's names that a value, or the keys of a map, in a YAML file may give. */
export function estateNames(estate: Estate | undefined, { description }: Shape, { trail }: Slot): Suggestion[] {
  if (!estate) return [];
  // A shape is copied when it is made required, so its description is what tells it.
  const is = (shape: Shape | undefined) => shape?.description === description;
  const applications = estate.items.filter(({ kind, id }) => kind === 'application' && id);
  const input = trail.map(({ node }) => entryOf(entryOf(node, 'trigger')?.value, 'input')?.value).find(Boolean);
  const own = applicationOf(estate, textOf(entryOf(input, 'application')?.value));
  if (is(inputTrigger.fields.application)) return itemNames(applications);
  if (is(inputTrigger.fields.name)) return plainNames(new Set((own ? [own] : applications).flatMap(inputsOf)));
  if (is(outputFields.output)) {
    const others = applications
      .filter((each) => each !== own)
      .flatMap((each) => portsOf(each, 'output').map((name) => `${each.id}.${name}`));
    return plainNames([...(own ? portsOf(own, 'output') : []), ...others]);
  }
  if (is(enactorSettings.fields.providers))
    return itemNames([...estate.byId.PROVIDER.values(), ...estate.byId.SERVICE.values()]);
  if (is(enactorSettings.fields.credentials))
    return plainNames(estate.items.flatMap((item) => fieldOf(item, 'accountCredentialsId')?.value ?? []));
  return [];
}

function textOf(node: YamlNode | undefined): string | undefined {
  return node?.kind === 'scalar' ? String(node.value) : undefined;
}
