import { createConnection } from 'vscode-languageserver/node';
import { startServer } from './server.ts';

/** Speaks LSP on standard I/O. The process ends when the client says so, or goes away. */
export function serve(): void {
  startServer(createConnection(process.stdin, process.stdout));
}
