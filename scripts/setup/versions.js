/**
 * @param {string} version
 * @param {string} oldest
 */
export function isAtLeast(version, oldest) {
  const [have, want] = [version, oldest].map((text) => text.split('.').map((part) => parseInt(part, 10)));
  const differing = want.findIndex((part, index) => part !== have[index]);
  return differing < 0 || have[differing] > want[differing];
}
