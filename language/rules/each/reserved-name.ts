import { isKeyword } from '../../expression/syntax.ts';
import { spanOf } from '../../flow/model.ts';
import { capturesOf } from '../../flow/triggers/http.ts';
import type { Span } from '../../source/span.ts';
import { builtInVariables } from '../model/built-in-variables.ts';
import type { Sites } from '../model/file-view.ts';
import type { FileContext, Rule } from '../rule.ts';

export const reservedName: Rule = {
  file: (context) => checkAll(context, context.view),
  flow(context) {
    checkAll(context, context);
    const http = context.flow.trigger?.http;
    if (http) for (const name of capturesOf(http.path)) check(context, name, spanOf(http, 'path'), false);
  },
};

function checkAll(context: FileContext, { names }: Sites): void {
  for (const { name, role, node } of names) {
    if (!('declares' in role)) continue;
    if (role.declares === 'auth' && name === 'none')
      context.report('reserved-name', node, '`none` turns auth off. Choose another name.');
    if (['constant', 'param', 'variable', 'step', 'item'].includes(role.declares))
      check(context, name, node, role.declares === 'constant');
  }
}

function check({ ask, report }: FileContext, name: string, at: Span, isConstant: boolean): void {
  if (builtInVariables.has(name))
    report('reserved-name', at, `\`${name}\` is a built-in variable. Choose another name.`);
  else if (isKeyword(name))
    report('reserved-name', at, `\`${name}\` is a keyword of expressions. Choose another name.`);
  else if (!isConstant && ask('constant', name)) {
    report('reserved-name', at, `\`${name}\` is a constant, which cannot be overwritten. Choose another name.`);
  }
}
