/** A message that came through a topic names it in this header. */
export const topicHeader = 'millrace-topic';

/** Words are parted by dots. `*` is one word, and `#` any number of words, none included. */
export function topicMatcher(pattern: string): (topic: string) => boolean {
  const parts = pattern.split('.');
  return (topic) => {
    const words = topic.split('.');
    // Whether the parts so far can match the first N words, for each N. This keeps many `#` from taking long.
    let reached = [true, ...words.map(() => false)];
    for (const part of parts) {
      const before = reached;
      const first = before.indexOf(true);
      if (first < 0) return false;
      reached = before.map((_, n) =>
        part === '#' ? n >= first : before[n - 1] === true && (part === '*' || part === words[n - 1]),
      );
    }
    return reached[words.length] === true;
  };
}

export function noSubscriber(connector: string, topic: string): string {
  return `No one subscribes to the topic ${topic} on ${connector}, so its message reached no one.`;
}
