import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { compileErrors, validate } from '@readme/openapi-parser';
import * as fc from 'fast-check';
import { ImportError } from '../../../language/import/result.ts';
import { importOpenApi } from '../../../language/openapi/import.ts';
import { root } from '../../../scripts/paths.ts';
import { makeProject, runCli, startRunner, writeFiles } from '../../support/cli.ts';

const shopFile = path.join(import.meta.dirname, 'shop.openapi.yaml');

const swagger = {
  swagger: '2.0',
  info: { title: 'Notes', version: '1' },
  host: 'notes.example.com',
  basePath: '/api',
  securityDefinitions: { login: { type: 'oauth2', flow: 'application', tokenUrl: 'https://notes.example.com/token' } },
  security: [{ login: [] }],
  paths: {
    '/notes/{id}': {
      put: {
        operationId: 'saveNote',
        parameters: [
          { name: 'id', in: 'path', type: 'string', required: true },
          { name: 'text', in: 'formData', type: 'string', required: true },
          { name: 'draft', in: 'query', type: 'boolean' },
        ],
        responses: { 204: { description: 'Saved' } },
      },
    },
  },
};

async function imported(file, ...flags) {
  const folder = path.join(makeProject({}), 'out');
  const { code, stdout, stderr } = await runCli(['import', 'openapi', file, '--out', folder, ...flags]);
  assert.equal(code, 0, stderr);
  const findings = JSON.parse((await runCli(['check', folder, '--format', 'json'])).stdout);
  assert.deepEqual(
    findings.filter(({ severity }) => severity === 'error' || severity === 'warning'),
    [],
  );
  return { folder, stdout };
}

async function exported(project) {
  const { code, stdout, stderr } = await runCli(['export', 'openapi', project]);
  assert.equal(code, 0, stderr);
  const result = await validate(JSON.parse(stdout), { resolve: { external: false } });
  assert.ok(result.valid, result.valid || compileErrors(result));
  return JSON.parse(stdout);
}

describe('importing OpenAPI', () => {
  it('gives flows that serve it, check requests and answer with its examples', async () => {
    const { folder, stdout } = await imported(shopFile);
    assert.match(stdout, /elsewhere\.yaml#\/Wrap is not among the files/);
    const runner = await startRunner(folder);
    const [key] = Object.values(parseEnv(readFileSync(path.join(folder, '.env'), 'utf8')));
    const url = `${runner.url}/v1/stores/7/orders`;
    const post = (body, headers = { 'x-shop-key': key }) =>
      fetch(url, { method: 'POST', body, headers: { 'content-type': 'application/json', ...headers } });
    assert.equal((await post('{"unit price":1}', {})).status, 401);
    assert.equal((await post('{"unit price":0}')).status, 400);
    assert.match(await (await post('{"unit price":1}')).text(), /^\{"id":9007199254740993,/);
    assert.equal(await (await fetch(url)).text(), '[{"note":"${kept}","price":10.50}]');
    assert.equal((await fetch(`${url}?limit=51`)).status, 400);
    await runner.kill();
    await exported(folder);
  });

  it('gives, from Swagger 2, a connector and flows that call it', async () => {
    const { folder } = await imported(
      path.join(makeProject({ 'notes.json': JSON.stringify(swagger) }), 'notes.json'),
      '--client',
    );
    assert.match(
      readFileSync(path.join(folder, 'millrace.yaml'), 'utf8'),
      /url: https:\/\/notes\.example\.com\/api[^]*type: oauth2/,
    );
    writeFiles(folder, {
      'use.flow.yaml': 'flows:\n  use:\n    steps:\n      - call: { flow: saveNote, with: { id: a/b, text: R&D } }\n',
      'use.flowtest.yaml': `
tests:
  calls:
    flow: use
    mocks: { answer: { status: 204 } }
    expect:
      sent:
        answer: [{ method: PUT, path: /api/notes/a%2Fb, body: text=R%26D }]
`,
    });
    const { stdout } = await runCli(['test', folder]);
    assert.match(stdout, /1 passed, 0 failed/);
  });

  it('says what a file is when it is not OpenAPI', () => {
    for (const [text, message] of [
      ['<mule/>', /is XML/],
      ['a: b', /not an OpenAPI/],
      ['a: [', /x\.yaml:1/],
      ['openapi: 3.0.0', /no operation/],
    ]) {
      assert.throws(() => importOpenApi([{ name: 'x.yaml', text }], 'x', new Set()), message);
    }
  });

  it('never throws anything else, whichever lines are missing', () => {
    const lines = readFileSync(shopFile, 'utf8').split('\n');
    const property = fc.property(
      fc.uniqueArray(fc.nat(lines.length), { maxLength: 6 }),
      fc.boolean(),
      (dropped, isClient) => {
        const text = lines.filter((_, index) => !dropped.includes(index)).join('\n');
        try {
          return importOpenApi([{ name: 'x.yaml', text }], 'x', new Set(isClient ? ['client'] : [])).flows > 0;
        } catch (error) {
          return error instanceof ImportError;
        }
      },
    );
    return fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('exporting OpenAPI', () => {
  it('describes params, answers, failures and auth', async () => {
    const { paths, components } = await exported(
      makeProject({
        'a.flow.yaml': `
connectors:
  api: { type: listener, path: /v1, auth: staff }
auth:
  staff: { type: basic, username: me, password: "\${env.PASSWORD}" }
flows:
  pay:
    trigger: { http: { method: POST, path: "/accounts/{account}" } }
    params:
      amount: { type: number, min: 0.01, path: payment.amount }
      codes: { type: list, path: "lines[].code" }
      dry: { type: boolean, from: query, default: false }
    steps:
      - { when: amount > 10, stop: { error: TOO_LARGE, status: 409 } }
    response:
      status: 201
      body: { total: "\${amount * 2}" }
  other:
    trigger: { http: { method: ANY, path: "/accounts/{rest}", auth: none } }
`,
      }),
    );
    const { post, ...others } = paths['/v1/accounts/{account}'];
    assert.deepEqual(Object.keys(others), ['get', 'put', 'patch', 'delete']);
    assert.deepEqual(
      post.parameters.map(({ name, required }) => [name, required]),
      [
        ['account', true],
        ['dry', false],
      ],
    );
    assert.deepEqual(post.requestBody.content['application/json'].schema, {
      type: 'object',
      required: ['payment'],
      properties: {
        payment: { type: 'object', required: ['amount'], properties: { amount: { type: 'number', minimum: 0.01 } } },
        lines: { type: 'array', items: { type: 'object', properties: { code: {} } } },
      },
    });
    assert.deepEqual(Object.keys(post.responses), ['201', '400', '401', '409', 'default']);
    assert.deepEqual(post.responses[201].content['application/json'].schema.properties, { total: { type: 'number' } });
    assert.deepEqual(components.securitySchemes, { staff: { type: 'http', scheme: 'basic' } });
  });

  it('passes a public validator for every example', async () => {
    const examples = globSync('examples/*/', { cwd: root });
    assert.ok(examples.length > 0);
    for (const example of examples) await exported(path.join(root, example));
  });
});
