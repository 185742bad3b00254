import { createElement, type ButtonHTMLAttributes, type ReactNode } from 'react';
import { icons, type IconName } from '../../../language/graph/draw/icons.ts';
import type { Markup } from '../../../language/graph/draw/markup.ts';
import type { Look } from '../../../language/graph/graph.ts';

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="glyph" viewBox="0 0 16 16" aria-hidden>
      <path d={icons[name]} />
    </svg>
  );
}

export function Tile({ icon, tone }: Pick<Look, 'icon' | 'tone'>) {
  return (
    <span className="swatch" style={{ color: `var(--${tone})` }}>
      <Icon name={icon} />
    </span>
  );
}

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  readonly icon: IconName;
  readonly label: string;
  /** The key that does the same on the canvas. */
  readonly shortcut?: string;
}

export function IconButton({ icon, label, shortcut, className = '', ...rest }: ButtonProps) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button type="button" className={`tool ${className}`} title={title} aria-label={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

/** Shared drawing, as a part of the page. */
export function painted(markup: Markup | string): ReactNode {
  if (typeof markup === 'string') return markup;
  const { class: className, ...attributes } = markup.attributes;
  return createElement(markup.tag, { className, ...attributes }, ...markup.children.map(painted));
}

export const classes = (...names: unknown[]) => names.filter(Boolean).join(' ');
