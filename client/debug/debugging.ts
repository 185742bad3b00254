import type { Feature } from '../feature.ts';
import { runsView } from '../runs/runs-view.ts';
import { evaluableExpressions } from './expressions.ts';
import { launching } from './launch.ts';
import { flowLenses } from './lenses.ts';
import { Readouts } from './readouts.ts';
import { RequestEditors } from './request-editors.ts';
import { Sessions } from './sessions.ts';
import { runnerStatus } from './status.ts';

export const debugging: Feature = (context, server) => {
  const sessions = new Sessions();
  const readouts = new Readouts();
  context.subscriptions.push(
    sessions,
    readouts,
    launching(context, server),
    evaluableExpressions(server),
    flowLenses(server, sessions),
    new RequestEditors(context, server, sessions, readouts),
    runnerStatus(sessions),
    runsView(sessions, readouts),
  );
};
