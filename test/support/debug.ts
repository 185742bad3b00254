import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import { makeProject, startCli } from './cli.ts';

/** `millrace dap`, driven by real DAP messages. A line is named by a piece of its text. */
export class DebugSession extends DebugClient {
  adapter;
  folder;
  file;
  url = '';
  output = '';
  /** The latest stop. */
  stopped;
  #events = [];

  constructor(files) {
    super('', '', 'millrace');
    this.folder = makeProject(files);
    this.file = path.join(this.folder, Object.keys(files)[0]);
    this.adapter = startCli(['dap']);
    this.adapter.child.stdout.on('data', (text) => this.#input.write(text));
    this.connect(this.#input, this.adapter.child.stdin);
  }

  #input = new PassThrough();

  emit(name, event) {
    if (name === 'output') this.output += event.body.output;
    this.#events?.push({ name, body: event?.body });
    super.emit('any');
    return super.emit(name, event);
  }

  /** The next such event that has not been asked for yet, whether it has come or not. */
  async event(name, matches = () => true) {
    for (;;) {
      const index = this.#events.findIndex((each) => each.name === name && matches(each.body));
      if (index >= 0) return this.#events.splice(index, 1)[0].body;
      const ended = this.adapter.ended.then(({ stderr }) =>
        assert.fail(`No ${name} event came.\n${this.output}${stderr}`),
      );
      await Promise.race([new Promise((resolve) => this.once('any', resolve)), ended]);
    }
  }

  printed(text) {
    return this.event('output', ({ output }) => output.includes(text));
  }

  async ask(command, args = {}) {
    return (await this.send(command, args)).body;
  }

  /** Launches as VS Code does, and sets the breakpoints before anything runs. */
  async begin({ breakpoints = [], filters = [], ...args } = {}) {
    this.capabilities = await this.ask('initialize', { adapterID: 'millrace', pathFormat: 'path' });
    await this.ask('launch', { program: this.file, port: 0, ...args });
    await this.event('initialized');
    await this.breakAt(...breakpoints);
    await this.ask('setExceptionBreakpoints', { filters });
    await this.ask('configurationDone');
    return this;
  }

  async ready() {
    [this.url] = (await this.event('millrace/ready')).urls;
    return this;
  }

  lineOf(text) {
    const index = readFileSync(this.file, 'utf8')
      .split('\n')
      .findIndex((line) => line.includes(text));
    assert.notEqual(index, -1, `No line has ${text}`);
    return index + 1;
  }

  async breakAt(...wanted) {
    const breakpoints = wanted
      .map((each) => (typeof each === 'string' ? { at: each } : each))
      .map(({ at, ...rest }) => ({ line: this.lineOf(at), ...rest }));
    return (await this.ask('setBreakpoints', { source: { path: this.file }, breakpoints })).breakpoints;
  }

  /** Gives null if the runner goes away first. */
  post(route, body = '{}', headers = {}) {
    const request = { method: 'POST', body, headers: { 'content-type': 'application/json', ...headers } };
    return fetch(new URL(route, this.url), request).catch(() => null);
  }

  /** Waits for the next stop, and checks that it is on the line with this text. */
  async stopsAt(text, reason) {
    const stop = await this.event('stopped');
    const { stackFrames } = await this.ask('stackTrace', { threadId: stop.threadId });
    this.stopped = { ...stop, frames: stackFrames };
    assert.equal(stackFrames[0].line, this.lineOf(text), `Stopped at ${stackFrames[0].name}, not at ${text}`);
    if (reason) assert.equal(stop.reason, reason);
    return this.stopped;
  }

  /** Sends a stepping request for the stopped thread and, given text, expects the next stop there. */
  async go(command, text, reason) {
    await this.ask(command, { threadId: this.stopped.threadId });
    return text && this.stopsAt(text, reason);
  }

  async scope(name, frame = this.stopped.frames[0]) {
    return (await this.ask('scopes', { frameId: frame.id })).scopes.find((each) => each.name === name);
  }

  /** What a scope or a variable shows, by name. */
  async shown({ variablesReference }, paging = {}) {
    const { variables } = await this.ask('variables', { variablesReference, ...paging });
    return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
  }

  evaluate(expression, context = 'repl') {
    return this.ask('evaluate', { expression, context, frameId: this.stopped.frames[0].id });
  }

  async result(expression) {
    return (await this.evaluate(expression)).result;
  }
}

/** Gives a function that starts sessions, each of which ends with its test. */
export function debugSessions() {
  const started = [];
  afterEach(() => Promise.all(started.splice(0).map(({ adapter }) => adapter.kill())));
  return (files) => {
    started.push(new DebugSession(typeof files === 'string' ? { 'a.flow.yaml': files } : files));
    return started.at(-1);
  };
}
