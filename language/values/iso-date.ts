const isoDate =
  /^(\d{4})-(\d\d)-(\d\d)(?:T(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?(?:Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?)?$/;

/** Whether the text is a day that exists, such as `2027-01-31`, with or without a time and an offset. */
export function isIsoDate(text: string): boolean {
  const match = isoDate.exec(text);
  if (!match) return false;
  const month = Number(match[2]) - 1;
  const date = new Date(0);
  date.setUTCFullYear(Number(match[1]), month, Number(match[3]));
  return date.getUTCMonth() === month;
}
