import { EvaluatableExpression, languages, type Disposable } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { ExpressionAt } from '../../server/running/protocol.ts';

/** Tells the debugger's hover what to evaluate. LSP has inline values, but no word for this. */
export function evaluableExpressions(server: LanguageClient): Disposable {
  return languages.registerEvaluatableExpressionProvider('millrace', {
    async provideEvaluatableExpression(document, position, token) {
      const params = server.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
      const found = await server.sendRequest<ExpressionAt | null>('millrace/expressionAt', params, token);
      return found && new EvaluatableExpression(server.protocol2CodeConverter.asRange(found.range), found.expression);
    },
  });
}
