import { commonStepFields, stepKinds, type StepKindName } from '../../flow/step.ts';
import { joseOperations } from '../../flow/steps/jose.ts';
import { childOf } from '../../source/yaml-path.ts';
import type { YamlNode } from '../../source/yaml-tree.ts';
import { oneLine, shortUrl } from '../draw/text.ts';
import { counted } from '../../wording.ts';
import type { Look } from '../graph.ts';
import { after, isOn, itemsOf, keysOf, present, shorthandAt, textAt, words } from './written.ts';

type Node = YamlNode | undefined;
type Badge = Pick<Look, 'icon' | 'tone' | 'kind'>;
interface KindLook extends Badge {
  describe(node: Node): Partial<Look>;
}

export const setBadge: Badge = { icon: 'symbol-variable', tone: 'teal', kind: 'Set' };

export const stepLooks: Readonly<Record<StepKindName, KindLook>> = {
  http: {
    icon: 'globe',
    tone: 'blue',
    kind: 'HTTP call',
    describe: (node) => ({
      detail: words(
        textAt(node, 'method') || (childOf(node, 'body') ? 'POST' : 'GET'),
        textAt(node, 'connector'),
        textAt(node, 'path') || shortUrl(textAt(node, 'url')) || textAt(node, 'output'),
      ),
    }),
  },
  publish: {
    icon: 'send',
    tone: 'orange',
    kind: 'Publish',
    describe: (node) => ({
      detail:
        after('to topic', textAt(node, 'topic')) ||
        after('to output', textAt(node, 'output')) ||
        after('to', textAt(node, 'queue') || textAt(node, 'holder', 'default')),
      chips: present(isOn(node, 'reply') && 'waits for a reply', after('after', textAt(node, 'delay'))),
    }),
  },
  sql: { icon: 'database', tone: 'teal', kind: 'SQL', describe: (node) => ({ detail: shorthandAt(node, 'query') }) },
  call: {
    icon: 'call-outgoing',
    tone: 'purple',
    kind: 'Call flow',
    describe: (node) => ({ detail: shorthandAt(node, 'flow') }),
  },
  split: {
    icon: 'layers',
    tone: 'purple',
    kind: 'Split',
    describe: (node) => ({
      detail: `each ${textAt(node, 'as') || 'item'} of ${bare(textAt(node, 'over'))}`,
      chips: present(parallelism(textAt(node, 'parallel')), isOn(node, 'streaming') && 'streaming'),
    }),
  },
  fanOut: {
    icon: 'type-hierarchy-sub',
    tone: 'purple',
    kind: 'Fan out',
    describe: (node) => ({
      detail: textAt(node, 'parallel') === 'false' ? 'one branch after another' : 'all branches at once',
      chips: present(after('goes on after', textAt(node, 'proceedAfter'))),
    }),
  },
  choose: {
    icon: 'git-branch',
    tone: 'yellow',
    kind: 'Choose',
    describe: (node) => ({ detail: `the first match of ${counted(itemsOf(node).length, 'choice')}` }),
  },
  steps: { icon: 'group-by-ref-type', tone: 'plain', kind: 'Group', describe: () => ({}) },
  cache: { icon: 'archive', tone: 'teal', kind: 'Cache', describe: (node) => ({ detail: textAt(node) }) },
  jose: {
    icon: 'key',
    tone: 'yellow',
    kind: 'JOSE',
    describe: (node) => ({
      detail: words(
        joseOperations.find((name) => childOf(node, name)),
        textAt(node, 'alg'),
      ),
    }),
  },
  log: { icon: 'note', tone: 'plain', kind: 'Log', describe: (node) => ({ detail: shorthandAt(node, 'message') }) },
  wait: { icon: 'watch', tone: 'plain', kind: 'Wait', describe: (node) => ({ detail: textAt(node) }) },
  goto: { icon: 'debug-step-over', tone: 'purple', kind: 'Go to', describe: (node) => ({ detail: textAt(node) }) },
  stop: {
    icon: 'stop-circle',
    tone: 'red',
    kind: 'Stop',
    describe: (node) =>
      textAt(node) === 'success'
        ? { detail: 'with success', tone: 'green' }
        : { detail: words(textAt(node, 'status'), textAt(node, 'error')) },
  },
  notImported: { icon: 'warning', tone: 'red', kind: 'Not imported', describe: (node) => ({ detail: textAt(node) }) },
};

export function writtenKind(step: Node): StepKindName | undefined {
  return keysOf(step).find((name): name is StepKindName => Object.hasOwn(stepKinds, name));
}

export function stepLook(step: YamlNode): Look {
  const kind = writtenKind(step);
  const { describe, ...badge } = kind ? stepLooks[kind] : kindless(step);
  const own = describe(kind ? childOf(step, kind) : step);
  const [id, description] = [textAt(step, 'id'), textAt(step, 'description')];
  const chips = present(
    description && id,
    isOn(step, 'exclude') && 'excluded',
    isOn(step, 'async') && 'async',
    ...(own.chips ?? []),
    after('timeout', textAt(step, 'timeout')),
    textAt(step, 'transaction') === 'none' && 'no transaction',
    kind && after('sets', textAt(step, 'set')),
  );
  const style = isOn(step, 'exclude') ? 'faded' : isOn(step, 'async') ? 'dashed' : undefined;
  return { ...badge, title: description || id || badge.kind, ...own, chips, style };
}

function kindless(step: YamlNode): KindLook {
  const unknown = keysOf(step).find((name) => !Object.hasOwn(commonStepFields, name));
  if (unknown === undefined && childOf(step, 'set')) {
    return { ...setBadge, describe: () => ({ detail: textAt(step, 'set') }) };
  }
  const detail = unknown === undefined ? (step.kind === 'map' ? '' : textAt(step)) : textAt(step, unknown);
  return { icon: 'circle-filled', tone: 'plain', kind: oneLine(unknown ?? 'Step'), describe: () => ({ detail }) };
}

/** The action is the title, and the conditions stand above it. */
export function handlerLook(handler: YamlNode): Look {
  const conditions = present(
    after('on', textAt(handler, 'on')),
    after('status', textAt(handler, 'status')),
    after('if', bare(textAt(handler, 'when'))),
  );
  return { ...actionLook(handler), kind: 'Handler', detail: conditions.join(', ') || 'always' };
}

function actionLook(handler: YamlNode): Pick<Look, 'icon' | 'tone' | 'title'> {
  const retry = childOf(handler, 'retry');
  if (retry) {
    const count = textAt(retry, 'count');
    const title = words(
      'Retry',
      count === 'forever' ? 'for ever' : `${count}×`,
      after('after', textAt(retry, 'delay')),
    );
    return { icon: 'sync', tone: 'yellow', title };
  }
  if (childOf(handler, 'set')) return { ...setBadge, title: `Set ${textAt(handler, 'set')}` };
  const action = writtenKind(handler);
  if (action !== 'goto' && action !== 'stop') return { ...stepLooks.steps, title: action ? 'Run steps' : 'No action' };
  const { describe, icon, tone, kind } = stepLooks[action];
  const own = describe(childOf(handler, action));
  return { icon, tone: own.tone ?? tone, title: words(kind, own.detail) };
}

/** An expression without the `${…}` around it. */
export function bare(text: string): string {
  return /^\$\{([^{}]*)\}$/.exec(text)?.[1] ?? text;
}

function parallelism(written: string): string {
  if (written === 'true') return 'parallel';
  return Number(written) > 1 ? `${written} at a time` : '';
}
