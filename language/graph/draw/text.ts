export const fonts = {
  heading: { size: 14, weight: 600 },
  title: { size: 13, weight: 600 },
  detail: { size: 11.5, weight: 400 },
  small: { size: 11, weight: 400 },
  chip: { size: 10, weight: 400 },
};
export type Font = keyof typeof fonts;

/** Faces of about the same widths, so that text can be fitted with no browser to measure it. */
export const fontFamily = '"Segoe UI", -apple-system, BlinkMacSystemFont, Arial, "Liberation Sans", sans-serif';

/** Arial's, in ems. A wider face that stands in for those, such as DejaVu Sans, is scaled down to it. */
export const digitWidth = 0.556;

const widthsInEm: readonly (readonly [RegExp, number])[] = [
  [/[ijl'|]/, 0.24],
  [/[ ft.,:;!/\\I[\]·]/, 0.3],
  [/[r(){}"`*-]/, 0.35],
  [/[cksvxyzJ]/, 0.51],
  [/[mMW@%…→]/, 0.92],
  [/[wA-Z&]/, 0.7],
  [/[\0-\u052f]/, 0.575],
];
const known = new Map<string, number>();

function emsOf(character: string): number {
  let ems = known.get(character);
  if (ems === undefined) known.set(character, (ems = widthsInEm.find(([set]) => set.test(character))?.[1] ?? 1.2));
  return ems;
}

const scaleOf = (font: Font) => fonts[font].size * (fonts[font].weight > 400 ? 1.08 : 1.01);

export function textWidth(text: string, font: Font): number {
  let ems = 0;
  for (const character of text) ems += emsOf(character);
  return ems * scaleOf(font);
}

/** The text, cut short with an ellipsis if it is wider than the room. */
export function fitted(text: string, font: Font, room: number): string {
  if (textWidth(text, font) <= room) return text;
  let left = room / scaleOf(font) - emsOf('…');
  let kept = '';
  for (const character of text) {
    if ((left -= emsOf(character)) < 0) break;
    kept += character;
  }
  return `${kept.trimEnd()}…`;
}

/** Loses its middle if it must, for names that differ only at their ends. */
export function abridged(text: string, font: Font, room: number): string {
  if (textWidth(text, font) <= room) return text;
  const backwards = (each: string) => [...each].reverse().join('');
  const end = backwards(fitted(backwards(text), font, room / 2).slice(0, -1));
  return fitted(text, font, room - textWidth(end, font)) + end;
}

/** The text on one line or two, broken between words, after punctuation or before a capital where it can be. */
export function wrapped(text: string, font: Font, room: number): string[] {
  const cut = fitted(text, font, room);
  if (cut === text) return text ? [text] : [];
  const most = cut.slice(0, -1);
  const start = text.slice(0, most.length + 1);
  const first = (/^.{4,}[ /.,_>-]/.exec(start) ?? /^.{4,}(?=[A-Z])/.exec(start))?.[0] ?? most;
  return [first.trimEnd(), fitted(text.slice(first.length).trimStart(), font, room)];
}

/** A user's text as a label: on one line, and no longer than a tooltip can use. */
export function oneLine(text: string): string {
  const line = text.slice(0, 400).replace(/[\s\p{Cc}\ufffe\uffff]+/gu, ' ');
  return line.toWellFormed().normalize().trim();
}

/** Without its scheme, and without its user, password and query, which may be secrets. */
export function shortUrl(url: string): string {
  return url.replace(/^[\w+]+:\/\/(?:[^/]*@)?|\?(?![^{]*\}).*/g, '');
}
