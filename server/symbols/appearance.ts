import { SymbolKind } from 'vscode-languageserver/node';
import type { kindOfRole } from './mentions.ts';

export type NameKind = ReturnType<typeof kindOfRole>;

/** What each kind of name is called, its icon in lists, and its semantic token type. */
export const appearances = {
  flow: { noun: 'flow', symbol: SymbolKind.Function, token: 'function' },
  target: { noun: 'step', symbol: SymbolKind.Method, token: 'variable' },
  step: { noun: 'step', symbol: SymbolKind.Method, token: 'variable' },
  connector: { noun: 'connector', symbol: SymbolKind.Interface, token: 'class' },
  auth: { noun: 'auth', symbol: SymbolKind.Key, token: 'class' },
  paramSet: { noun: 'param set', symbol: SymbolKind.Struct, token: 'struct' },
  environment: { noun: 'environment', symbol: SymbolKind.Package, token: 'namespace' },
  constant: { noun: 'constant', symbol: SymbolKind.Constant, token: 'enumMember' },
  param: { noun: 'param', symbol: SymbolKind.Field, token: 'parameter' },
  argument: { noun: 'param', symbol: SymbolKind.Field, token: 'parameter' },
  capture: { noun: 'path segment', symbol: SymbolKind.Field, token: 'parameter' },
  local: { noun: 'parameter', symbol: SymbolKind.Variable, token: 'parameter' },
  variable: { noun: 'variable', symbol: SymbolKind.Variable, token: 'variable' },
  item: { noun: 'item', symbol: SymbolKind.Variable, token: 'variable' },
  queue: { noun: 'queue', symbol: SymbolKind.Event, token: 'type' },
  topic: { noun: 'topic', symbol: SymbolKind.Event, token: 'type' },
} as const satisfies Record<NameKind, object>;

export const symbolKindOf = (kind: NameKind): SymbolKind => appearances[kind].symbol;
