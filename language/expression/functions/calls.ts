import type { Span } from '../../source/span.ts';
import type { ExpressionOf } from '../syntax.ts';
import { paramAt, wrongArgument, type FunctionDeclaration, type Parameter } from './declaration.ts';

/** A parameter as a signature shows it, such as `places?: integer`. */
export function parameterLabel({ name, type, optional, repeats }: Parameter): string {
  return `${repeats ? '...' : ''}${name}${optional ? '?' : ''}: ${type}`;
}

/** Such as `round(number: number, places?: integer): number`. */
export function signatureOf({ name, params, result }: FunctionDeclaration): string {
  return `${name}(${params.map(parameterLabel).join(', ')}): ${result}`;
}

/** What is wrong with a call whatever its values are: the number of arguments, or where `x => …` stands. */
export function callProblem(
  declaration: FunctionDeclaration,
  call: ExpressionOf<'call'>,
): (Span & { readonly message: string }) | undefined {
  const { name, params } = declaration;
  const least = params.filter((param) => !param.optional).length;
  const most = params.at(-1)?.repeats ? Infinity : params.length;
  if (call.args.length < least || call.args.length > most) {
    const count = most === least ? `${least}` : most === Infinity ? `at least ${least}` : `${least} to ${most}`;
    const noun = /(^|least )1$/.test(count) ? 'argument' : 'arguments';
    const message = `\`${name}\` takes ${count} ${noun}, but got ${call.args.length}: \`${signatureOf(declaration)}\`.`;
    return { start: call.start, end: call.end, message };
  }
  for (const [index, arg] of call.args.entries()) {
    const param = paramAt(declaration, index);
    const { start, end } = arg;
    const isLambda = arg.kind === 'lambda';
    if (isLambda !== (param.type === 'function')) {
      return { start, end, message: wrongArgument(declaration, param, isLambda ? 'a function' : 'a value') };
    }
    if (isLambda && arg.params.length > 2) return { start, end, message: 'At most two names can stand before `=>`.' };
  }
  return undefined;
}
