import { checkExpression } from '../../expression/check.ts';
import {
  commonType,
  itemType,
  listType,
  namedType,
  objectType,
  typeOfValue,
  unknownType,
  type Type,
} from '../../expression/types.ts';
import { spanOf, type Entry } from '../../flow/model.ts';
import type { Param } from '../../flow/params.ts';
import { kindOf, stepKinds, type Step } from '../../flow/step.ts';
import type { Template } from '../../flow/template.ts';
import { capturesOf } from '../../flow/triggers/http.ts';
import type { Span } from '../../source/span.ts';
import { toText } from '../../values/value.ts';
import { builtInVariables, typeOfMembers, type Members } from './built-in-variables.ts';
import type { Ask } from './facts.ts';
import type { FlowView } from './file-view.ts';

/** One of the places that give a flow's variable a value. */
export interface Assignment {
  readonly kind: 'param' | 'capture' | 'variable' | 'step' | 'item' | 'index';
  readonly at: Span;
  readonly type: () => Type;
  readonly step?: Step;
}

const numberType = namedType('number');
const textType = namedType('text');

export function resultOf(step: Step): Members | undefined {
  const kind = kindOf(step);
  return kind && stepKinds[kind].result;
}

/** The variables of one flow. A type holds for every value that the flow may give the variable. */
export class Variables {
  readonly assignments = new Map<string, Assignment[]>();
  /** The names that have values before the flow's `set`. */
  readonly initial: readonly string[];
  readonly #ask: Ask;
  readonly #types = new Map<string, Type>();
  #depth = 0;

  constructor({ flow, steps, handlerLists, names }: FlowView, ask: Ask) {
    this.#ask = ask;
    const http = flow.trigger?.http;
    const shared = (flow.use ?? []).flatMap((set) => ask('paramSet', set) ?? []);
    for (const { name, type } of shared)
      this.#add(name, { kind: 'param', at: spanOf(flow, 'use'), type: () => namedType(type) });
    this.#addParams(flow.params);
    for (const name of http ? capturesOf(http.path) : []) {
      if (!this.assignments.has(name))
        this.#add(name, { kind: 'capture', at: spanOf(http!, 'path'), type: () => textType });
    }
    this.initial = [...this.assignments.keys()];
    this.#addSets(flow.set);
    for (const step of steps) this.#addStep(step);
    for (const handler of handlerLists.flat()) this.#addSets(handler.set);
    // A declaration with a fault is not in the model, but its name is still known.
    for (const { name, role } of names)
      if ('declares' in role && !this.assignments.has(name)) this.assignments.set(name, []);
  }

  /** Nothing if there is no such variable. */
  readonly typeOf = (name: string): Type | undefined => {
    const assignments = this.assignments.get(name);
    if (!assignments) return builtInVariables.get(name)?.type ?? this.#ask('constant', name);
    let type = this.#types.get(name);
    if (type || this.#depth > 50) return type ?? unknownType;
    // A variable that depends on itself is of any type meanwhile.
    this.#types.set(name, unknownType);
    this.#depth++;
    type = commonType(assignments.map((each) => each.type()));
    this.#depth--;
    this.#types.set(name, type);
    return type;
  };

  /** All the fields of a variable, where they are fixed. */
  membersOf(name: string): Members | undefined {
    const assignments = this.assignments.get(name);
    if (!assignments) return builtInVariables.get(name)?.members;
    const step = assignments.length === 1 ? assignments[0]!.step : undefined;
    return step && resultOf(step);
  }

  #add(name: string, assignment: Assignment): void {
    const known = this.assignments.get(name);
    if (known) known.push(assignment);
    else this.assignments.set(name, [assignment]);
  }

  #addParams(params: readonly Entry<Param>[] = []): void {
    for (const { name, key, value } of params)
      this.#add(name, { kind: 'param', at: key, type: () => namedType(value.type) });
  }

  #addSets(sets: readonly Entry<Template>[] = []): void {
    for (const { name, key, value } of sets)
      this.#add(name, { kind: 'variable', at: key, type: () => this.#typeOfTemplate(value) });
  }

  #addStep(step: Step): void {
    if (step.id !== undefined) {
      const members = resultOf(step);
      this.#add(step.id, {
        kind: 'step',
        at: spanOf(step, 'id'),
        step,
        type: () => (members ? typeOfMembers(members) : unknownType),
      });
    }
    const { split } = step;
    if (split) {
      const type = () => (split.delimiter === undefined ? itemType(this.#typeOfTemplate(split.over)) : textType);
      this.#add(split.as, { kind: 'item', at: spanOf(split, 'as'), type });
      this.#add('index', { kind: 'index', at: spanOf(split), type: () => numberType });
    }
    this.#addParams(step.params);
    this.#addSets(step.set);
  }

  #typeOfTemplate(template: Template): Type {
    switch (template.kind) {
      case 'constant':
        return typeOfValue(template.value);
      case 'expression':
        return checkExpression(template.expression, this.typeOf).type;
      case 'text':
        return template.parts.some((part) => typeof part === 'string') ? textType : unknownType;
      case 'list':
        return listType(commonType(template.items.map((item) => this.#typeOfTemplate(item))));
      case 'object': {
        const fields = template.entries.flatMap(([key, value]) =>
          key.kind === 'constant' ? [[toText(key.value), this.#typeOfTemplate(value)] as const] : [],
        );
        return objectType(Object.fromEntries(fields));
      }
    }
  }
}
