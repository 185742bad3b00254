import '@xyflow/react/base.css';
import './styles/theme.css';
import './styles/controls.css';
import './styles/canvas.css';
import './styles/drawer.css';
import { ReactFlowProvider } from '@xyflow/react';
import { createRoot } from 'react-dom/client';
import { palettes, styleSheet, tones, type Palette } from '../../../language/graph/draw/style.ts';
import { App } from './app.tsx';
import { receive } from './receive.ts';

const variables = Object.fromEntries(Object.keys(palettes.light).map((name) => [name, `var(--${name})`])) as Palette;
const toneVariables = tones.map((tone) => `--${tone}: light-dark(${palettes.light[tone]}, ${palettes.dark[tone]});`);

// A constructed sheet needs no `unsafe-inline` in the page's policy.
const sheet = new CSSStyleSheet();
sheet.replaceSync(`body {${toneVariables.join('')}} @layer drawing {${styleSheet(variables)}}`);
document.adoptedStyleSheets = [sheet];

addEventListener('message', ({ data }) => receive(data));
createRoot(document.getElementById('root')!).render(
  <ReactFlowProvider>
    <App />
  </ReactFlowProvider>,
);
