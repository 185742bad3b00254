import { text } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const notImportedStep = stepKind({
  shape: text('The original text of what an importer could not translate. Replace it with steps.', { verbatim: true }),
});
