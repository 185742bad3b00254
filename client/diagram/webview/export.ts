import { palettes } from '../../../language/graph/draw/style.ts';
import { toSvg } from '../../../language/graph/draw/svg.ts';
import { post } from './host.ts';
import { graphOf, state } from './store.ts';

/** Within what Chromium allows a canvas. */
const most = { side: 16_000, pixels: 64e6 };

/** Saves the picture as it is now collapsed and filtered, light or dark as the theme is. */
export async function exportAs(format: 'svg' | 'png'): Promise<void> {
  const isLight = document.body.dataset.vscodeThemeKind?.endsWith('light');
  const svg = await dataUrlOf(
    new Blob([toSvg(graphOf(state), isLight ? palettes.light : palettes.dark)], { type: 'image/svg+xml' }),
  );
  const url = format === 'svg' ? svg : await rasterised(svg);
  post({ type: 'export', format, base64: url.slice(url.indexOf(',') + 1) });
}

function dataUrlOf(blob: Blob): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve) => reader.addEventListener('load', () => resolve(reader.result as string)));
}

async function rasterised(svg: string): Promise<string> {
  const image = Object.assign(new Image(), { src: svg });
  await image.decode();
  const { width, height } = image;
  const scale = Math.min(2, most.side / Math.max(width, height), Math.sqrt(most.pixels / (width * height)));
  const canvas = Object.assign(document.createElement('canvas'), { width: width * scale, height: height * scale });
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL('image/png');
}
