import { namePattern } from './shape.ts';

const legalName = new RegExp(namePattern);

/** Whether it can name a variable, or follow a dot in an expression. */
export function isName(text: string): boolean {
  return legalName.test(text);
}

/** What follows an expression to read one of its fields: `.id`, or `["order id"]`. */
export function accessOf(key: string): string {
  return isName(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

/** `name`, or `name2`, `name3` and so on. */
export function freeName(name: string, isTaken: (name: string) => boolean, separator = ''): string {
  let free = name;
  for (let count = 2; isTaken(free); count++) free = `${name}${separator}${count}`;
  return free;
}
