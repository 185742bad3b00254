import { compileSteps } from '../engine/sequence.ts';
import type { CompileWork } from '../engine/step-work.ts';

export const compile: CompileWork<'steps'> = compileSteps;
