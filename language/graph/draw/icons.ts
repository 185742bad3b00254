import paths from './icons.json' with { type: 'json' };

/** Codicons, as paths on a grid of 16. scripts/generate/icons.ts lists them. */
export const icons = paths;
export type IconName = keyof typeof icons;
