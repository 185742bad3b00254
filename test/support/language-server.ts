import { EventEmitter, on, once } from 'node:events';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  createConnection,
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { startServer } from '../../server/server.ts';
import { canonical, readText } from '../../server/workspace/disk.ts';
import { temporaryFolder, type Files } from './temporary.ts';

const capabilities = {
  workspace: {
    workspaceFolders: true,
    configuration: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceEdit: { documentChanges: true, resourceOperations: ['create'] },
  },
  textDocument: {
    completion: { completionItem: { snippetSupport: true, labelDetailsSupport: true } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  },
};

/** An editor's side of LSP. Files are named by their path in the folder, or by URI. */
export class LanguageClient {
  readonly connection;
  readonly folder: string;
  /** Every `publishDiagnostics` so far, and every error that the server logged. */
  readonly published = [];
  readonly errors = [];
  /** The server's. */
  capabilities;
  readonly #open = new Map<string, TextDocument>();
  readonly #events = new EventEmitter();

  constructor(input: NodeJS.ReadableStream, output: NodeJS.WritableStream, folder: string, settings = {}) {
    this.folder = folder;
    this.connection = createMessageConnection(new StreamMessageReader(input), new StreamMessageWriter(output));
    this.connection.onRequest(() => null);
    this.connection.onRequest('workspace/configuration', ({ items }) =>
      items.map(({ section }) => settings[section] ?? {}),
    );
    this.connection.onNotification('window/logMessage', ({ type, message }) => type === 1 && this.errors.push(message));
    this.connection.onNotification('textDocument/publishDiagnostics', (params) => {
      this.published.push(params);
      this.#events.emit('published', params);
    });
    this.connection.listen();
  }

  async initialize(params = {}) {
    const workspaceFolders = [{ uri: this.uri(''), name: 'test' }];
    const all = { processId: null, rootUri: null, workspaceFolders, capabilities, ...params };
    this.capabilities = (await this.connection.sendRequest('initialize', all)).capabilities;
    await this.connection.sendNotification('initialized', {});
  }

  uri(file: string): string {
    return /^\w\w+:/.test(file) ? file : pathToFileURL(path.resolve(this.folder, file)).href;
  }

  /** The path in the folder of a URI that the server sent. */
  nameOf(uri: string): string {
    return decodeURIComponent(canonical(uri).slice(canonical(this.uri('')).length + 1));
  }

  document(file: string): TextDocument {
    const uri = this.uri(file);
    return this.#open.get(canonical(uri)) ?? TextDocument.create(uri, 'millrace', 0, readText(uri) ?? '');
  }

  /** Opens a file, or replaces its unsaved text. */
  open(file: string, text = this.document(file).getText()): Promise<void> {
    const uri = this.uri(file);
    if (this.#open.has(canonical(uri))) return this.change(file, { text });
    this.#open.set(canonical(uri), TextDocument.create(uri, 'millrace', 1, text));
    return this.notify('textDocument/didOpen', {
      textDocument: { uri, languageId: uri.endsWith('.xml') ? 'xml' : 'millrace', version: 1, text },
    });
  }

  change(file: string, ...contentChanges): Promise<void> {
    const document = this.document(file);
    const { uri, version } = TextDocument.update(document, contentChanges, document.version + 1);
    return this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
  }

  close(file: string): Promise<void> {
    this.#open.delete(canonical(this.uri(file)));
    return this.notify('textDocument/didClose', { textDocument: { uri: this.uri(file) } });
  }

  notify(method: string, params: object): Promise<void> {
    return this.connection.sendNotification(method, params);
  }

  /** Sends a `textDocument/…` request. */
  ask(method: string, file: string, params = {}) {
    return this.connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: this.uri(file) }, ...params });
  }

  /** The latest diagnostics of a file, once they are of its present text and pass the test. */
  async diagnostics(file: string, test = (_diagnostics) => true) {
    const uri = canonical(this.uri(file));
    for (;;) {
      const latest = this.published.findLast((each) => canonical(each.uri) === uri);
      const isCurrent = latest && latest.version === this.#open.get(uri)?.version;
      if (isCurrent && test(latest.diagnostics)) return latest.diagnostics;
      await once(this.#events, 'published');
    }
  }

  /** Waits for diagnostics that have yet to come. Not every server says which version they are of. */
  async nextDiagnostics(file: string, test): Promise<void> {
    const uri = canonical(this.uri(file));
    for await (const [params] of on(this.#events, 'published')) {
      if (canonical(params.uri) === uri && test(params.diagnostics)) return;
    }
  }

  textAt(file: string, range): string {
    return this.document(file).getText(range);
  }

  /** The text of each file that a workspace edit touches, as it would be afterwards. */
  textsAfter(edit): Record<string, string> {
    const changes = edit.documentChanges.filter((change) => change.edits);
    return Object.fromEntries(
      changes.map(({ textDocument: { uri }, edits }) => [
        this.nameOf(uri),
        TextDocument.applyEdits(this.document(uri), edits),
      ]),
    );
  }
}

/** Starts a server in this process, on a new folder with these files, and speaks real LSP to it. */
export async function connect(files: Files = {}, params = {}): Promise<LanguageClient> {
  const [up, down] = [new PassThrough(), new PassThrough()];
  startServer(createConnection(new StreamMessageReader(up), new StreamMessageWriter(down)));
  const client = new LanguageClient(down, up, temporaryFolder(files));
  await client.initialize(params);
  return client;
}

/** Connects, with the cursor where `¦` stands in one of the files. Text alone is a.flow.yaml. */
export async function connectAt(marked: string | Record<string, string>) {
  const files = Object.entries(typeof marked === 'string' ? { 'a.flow.yaml': marked } : marked);
  const client = await connect(Object.fromEntries(files.map(([name, text]) => [name, text.replace('¦', '')])));
  const [file, text] = files.find(([, each]) => each.includes('¦'));
  await client.open(file);
  const position = client.document(file).positionAt(text.indexOf('¦'));
  return { client, file, position, ask: (method, params = {}) => client.ask(method, file, { position, ...params }) };
}

/** A file with one flow, `a`, that has a param `id` and then these lines. */
export function flowWith(...lines: string[]): string {
  return ['flows:', '  a:', '    params:', '      id: text', ...lines.map((line) => `    ${line}`), ''].join('\n');
}

/** The same, where the lines are the flow's steps. */
export const stepsWith = (...lines: string[]): string => flowWith('steps:', ...lines.map((line) => `  ${line}`));
