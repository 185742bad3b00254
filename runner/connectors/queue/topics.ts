/** A message that came through a topic names it in this header. */
export const topicHeader = 'millrace-topic';

export function noSubscriber(connector: string, topic: string): string {
  return `No one subscribes to the topic ${topic} on ${connector}, so its message reached no one.`;
}
