import type { Tone } from '../graph.ts';
import { digitWidth, fontFamily, fonts } from './text.ts';

export type Palette = Readonly<
  Record<Tone | 'canvas' | 'lane' | 'card' | 'border' | 'line' | 'text' | 'muted' | 'shadow', string>
>;

export const palettes = {
  light: {
    canvas: '#ffffff',
    lane: '#f7f8fa',
    card: '#ffffff',
    border: '#d5d9e0',
    line: '#8b94a3',
    text: '#1f2430',
    muted: '#5d6675',
    shadow: '#1f243014',
    plain: '#5d6675',
    green: '#15803d',
    blue: '#1d64d8',
    purple: '#7c3aed',
    orange: '#c2560c',
    teal: '#0b7f86',
    yellow: '#a66a00',
    red: '#d1242f',
  },
  dark: {
    canvas: '#1b1d21',
    lane: '#212429',
    card: '#2b2f36',
    border: '#41464f',
    line: '#7d8694',
    text: '#e4e7ec',
    muted: '#a3abb8',
    shadow: '#00000040',
    plain: '#a3abb8',
    green: '#56d38a',
    blue: '#6cb0ff',
    purple: '#b99aff',
    orange: '#ffa564',
    teal: '#4fd3d0',
    yellow: '#e8c35a',
    red: '#ff8080',
  },
} satisfies Record<string, Palette>;

export const tones: readonly Tone[] = ['plain', 'green', 'blue', 'purple', 'orange', 'teal', 'yellow', 'red'];

/** Keeps to the CSS that every SVG viewer knows. In the editor, the palette's colours are variables of the theme. */
export function styleSheet(colour: Palette): string {
  const ofFonts = Object.entries(fonts).map(
    ([name, { size, weight }]) => `text.${name}{font-size:${size}px;font-weight:${weight}}`,
  );
  const ofTones = tones.map(
    (tone) => `.${tone} .icon,.${tone} .tile,.${tone} .wash,.${tone} .toned,.${tone} .port{fill:${colour[tone]}}
.${tone}.terminal .body,.${tone}.frame .body,.${tone}.frame .rule,.${tone}.pill .body,.${tone}.boundary .body{stroke:${colour[tone]}}`,
  );
  return `text{font-family:${fontFamily.replaceAll('"', "'")};font-size-adjust:ch-width ${digitWidth};fill:${colour.text}}
${ofFonts.join('')}
text.muted{fill:${colour.muted}}text.strong{font-weight:500}text.end{text-anchor:end}text.middle{text-anchor:middle}
.body{fill:${colour.card};stroke:${colour.border}}.shadow{fill:${colour.shadow}}.rule{stroke:${colour.border}}
.tile{fill-opacity:.14}.wash{fill-opacity:.09}.tag{fill:${colour.muted};fill-opacity:.16}
.lane .body,.frame .body{fill:${colour.lane}}.lane .body{stroke-opacity:.6}
.terminal .body,.frame .body,.pill .body{stroke-opacity:.55}.frame .rule{stroke-opacity:.2}
.boundary .body{fill:none;stroke-opacity:.6;stroke-dasharray:5 4}
.dashed .body{stroke:${colour.line};stroke-dasharray:4 3}.faded{opacity:.5}
${ofTones.join('\n')}
.line{fill:none;stroke:${colour.line};stroke-width:1.5}.arrow{fill:${colour.line}}.side .line{stroke-width:1.1}
.jump .line{stroke:${colour.purple};stroke-width:1.2;stroke-dasharray:5 3}.jump .arrow{fill:${colour.purple}}
.error .line{stroke:${colour.red};stroke-width:1.2;stroke-dasharray:5 3}.error .arrow{fill:${colour.red}}
.link-label rect{fill:${colour.canvas};stroke:${colour.border}}`;
}
