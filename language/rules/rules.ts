import { asyncDespiteStop } from './each/async-despite-stop.ts';
import { asyncPublish } from './each/async-publish.ts';
import { bodyOnGet } from './each/body-on-get.ts';
import { bodyParamOnGet } from './each/body-param-on-get.ts';
import { callArguments } from './each/call-arguments.ts';
import { connectorAbilities } from './each/connector-abilities.ts';
import { connectorSettings } from './each/connector-settings.ts';
import { constantOrder } from './each/constant-order.ts';
import { deadLetterLoop } from './each/dead-letter-loop.ts';
import { duplicateName } from './each/duplicate-name.ts';
import { duplicateRoute } from './each/duplicate-route.ts';
import { endlessLoop } from './each/endless-loop.ts';
import { environmentOverrides } from './each/environment-overrides.ts';
import { expressionTypes } from './each/expression-types.ts';
import { invalidCron } from './each/invalid-cron.ts';
import { noStatusHandler } from './each/no-status-handler.ts';
import { noTransaction } from './each/no-transaction.ts';
import { notImported } from './each/not-imported.ts';
import { paramSettings } from './each/param-settings.ts';
import { pathParamMismatch } from './each/path-param-mismatch.ts';
import { plainSecret } from './each/plain-secret.ts';
import { quotedSqlValue } from './each/quoted-sql-value.ts';
import { reservedName } from './each/reserved-name.ts';
import { routePath } from './each/route-path.ts';
import { scheduleAndStartup } from './each/schedule-and-startup.ts';
import { shadowedHandler } from './each/shadowed-handler.ts';
import { stepSettings } from './each/step-settings.ts';
import { testSettings } from './each/test-settings.ts';
import { unconsumedQueue } from './each/unconsumed-queue.ts';
import { unknownAuth } from './each/unknown-auth.ts';
import { unknownConnector } from './each/unknown-connector.ts';
import { unknownMember } from './each/unknown-member.ts';
import { unknownParamSet } from './each/unknown-param-set.ts';
import { unknownTarget } from './each/unknown-target.ts';
import { unknownVariable } from './each/unknown-variable.ts';
import { unreachableStep } from './each/unreachable-step.ts';
import { unsetVariable } from './each/unset-variable.ts';
import { unused } from './each/unused.ts';
import { wrongConnector } from './each/wrong-connector.ts';
import { zeroInterval } from './each/zero-interval.ts';
import type { Rule } from './rule.ts';

export const rules: readonly Rule[] = [
  asyncDespiteStop,
  asyncPublish,
  bodyOnGet,
  bodyParamOnGet,
  callArguments,
  connectorSettings,
  constantOrder,
  deadLetterLoop,
  duplicateName,
  duplicateRoute,
  endlessLoop,
  environmentOverrides,
  expressionTypes,
  invalidCron,
  noStatusHandler,
  noTransaction,
  notImported,
  paramSettings,
  pathParamMismatch,
  plainSecret,
  quotedSqlValue,
  reservedName,
  routePath,
  scheduleAndStartup,
  shadowedHandler,
  stepSettings,
  testSettings,
  unconsumedQueue,
  unknownAuth,
  unknownConnector,
  unknownMember,
  unknownParamSet,
  unknownTarget,
  unknownVariable,
  unreachableStep,
  unsetVariable,
  unused,
  wrongConnector,
  connectorAbilities,
  zeroInterval,
];
