import { parameterLabel, signatureOf } from '../../language/expression/functions/calls.ts';
import { functions } from '../../language/expression/functions/registry.ts';
import { atCursor, type Feature } from '../feature.ts';
import { describeFunction } from '../symbols/describe.ts';
import { openExpressionAt } from '../syntax/open-expression.ts';
import { slotAt } from '../syntax/slot.ts';

export const signatureHelp: Feature = (server) => {
  server.connection.onSignatureHelp(
    atCursor(server, ({ file, offset }) => {
      const slot = slotAt(file, offset);
      const call = slot && openExpressionAt(file, slot, offset)?.brackets.findLast(({ callee }) => callee);
      const declaration = functions.get(call?.callee ?? '');
      if (!call || !declaration) return null;
      const { params } = declaration;
      const signature = {
        label: signatureOf(declaration),
        documentation: { kind: 'markdown' as const, value: describeFunction(declaration) },
        parameters: params.map((param) => ({
          label: parameterLabel(param),
          ...(param.oneOf && { documentation: `One of ${param.oneOf.join(', ')}.` }),
        })),
      };
      const activeParameter = params.at(-1)?.repeats ? Math.min(call.argument, params.length - 1) : call.argument;
      return { signatures: [signature], activeSignature: 0, activeParameter };
    }),
  );
  return { signatureHelpProvider: { triggerCharacters: ['(', ','], retriggerCharacters: [')'] } };
};
