/** A line of a .env file. That has no escapes, so the value needs a kind of quote that it does not hold. */
export function envLine(name: string, value: string): string | undefined {
  const quote = /^[\w+/=.@:-]*$/.test(value) ? '' : ["'", '`'].find((mark) => !value.includes(mark));
  return quote === undefined ? undefined : `${name}=${quote}${value}${quote}\n`;
}
