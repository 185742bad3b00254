import { childOf } from '../../source/yaml-path.ts';
import type { YamlNode } from '../../source/yaml-tree.ts';
import { oneLine } from '../draw/text.ts';
import type { Look } from '../graph.ts';
import { after, keysOf, present, textAt, words } from './written.ts';

type Node = YamlNode | undefined;
type TriggerLook = Pick<Look, 'icon' | 'title' | 'detail' | 'chips'>;

const consumer = (icon: Look['icon'], detail: string) => (node: Node) => ({
  icon,
  title: textAt(node, 'name') || textAt(node, 'holder', 'default'),
  detail: words(detail, after('on', textAt(node, 'connector'))),
  chips: present(
    after('redeliver', textAt(node, 'redelivery', 'count').replace(/\d$/, '$&×')),
    textAt(node, 'ordered') === 'true' && 'ordered',
  ),
});

const triggerLooks: Readonly<Record<string, (node: Node) => TriggerLook>> = {
  http: (node) => ({
    icon: 'globe',
    title: words(textAt(node, 'method') || 'ANY', textAt(node, 'path')),
    detail: words('HTTP request', after('on', textAt(node, 'connector'))),
    chips: present(after('auth', textAt(node, 'auth'))),
  }),
  queue: consumer('inbox', 'Queue message'),
  topic: consumer('broadcast', 'Topic message'),
  schedule: (node) => ({
    icon: 'calendar',
    title:
      after('Every', textAt(node, 'every')) ||
      textAt(node, 'cron') ||
      `${textAt(node, 'delay') || '500ms'} after each run`,
    detail: words('Schedule', after('in', textAt(node, 'timeZone'))),
  }),
  startup: () => ({ icon: 'rocket', title: 'At start-up', detail: 'Once, before other triggers' }),
  input: (node) => ({
    icon: 'plug',
    title: `${textAt(node, 'application')}.${textAt(node, 'name')}`,
    detail: 'Application input',
  }),
};

/** With no kind, it is the start of a flow that only runs when called. */
export function triggerLook(trigger: Node, kind: string | undefined): Look {
  if (kind === undefined) {
    return { icon: 'call-incoming', tone: 'plain', kind: 'Trigger', title: 'When called', detail: 'By another flow' };
  }
  const node = childOf(trigger, kind);
  const look: TriggerLook = Object.hasOwn(triggerLooks, kind)
    ? triggerLooks[kind]!(node)
    : { icon: 'circle-filled', title: oneLine(kind) };
  const chips = present(...(look.chips ?? []), childOf(node, 'dedupe') && 'dedupe');
  return { ...look, tone: 'green', kind: 'Trigger', chips };
}

export function triggerKindsOf(flow: Node): string[] {
  const trigger = childOf(flow, 'trigger');
  return keysOf(trigger).filter((kind) => textAt(trigger, kind) !== 'false');
}

export function consumes(flow: Node): boolean {
  return triggerKindsOf(flow).some((kind) => ['queue', 'topic', 'input'].includes(kind));
}

export function responseLook(flow: Node): Look {
  const response = childOf(flow, 'response');
  const kinds = triggerKindsOf(flow);
  const look = { tone: 'green', kind: 'Response' } as const;
  if (!response && consumes(flow)) return { ...look, icon: 'check', title: 'Acknowledge', detail: 'After the commit' };
  if (!response && !kinds.includes('http')) return { ...look, icon: 'check', title: kinds.length ? 'Done' : 'Return' };
  const status = textAt(response, 'status') || (childOf(response, 'body') ? '200' : '204');
  return { ...look, icon: 'reply', title: `Respond ${status}`, detail: bodyOf(response) };
}

export function errorResponseLook(error: Node): Look {
  const title = words('Respond', textAt(error, 'status') || 'with the error');
  return { icon: 'reply', tone: 'red', kind: 'Error response', title, detail: bodyOf(error) };
}

function bodyOf(response: Node): string {
  const text = textAt(response, 'body');
  return childOf(response, 'body')?.kind === 'map' ? `{ ${text} }` : text;
}

export function limitsOf(flow: Node): string[] {
  const requests = textAt(flow, 'throttle', 'requests');
  const concurrency = textAt(flow, 'concurrency');
  return present(
    requests && `${requests} per ${textAt(flow, 'throttle', 'per') || '1s'}`,
    concurrency && `${concurrency} at a time`,
  );
}
