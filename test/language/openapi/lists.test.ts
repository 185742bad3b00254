import assert from 'node:assert/strict';
import { importOpenApi } from '../../../language/openapi/import.ts';
import { backEnd, closeAll, serve } from '../../support/http.ts';

function imported(head: object, parameters: object[], ...flags: string[]) {
  const get = { operationId: 'find', parameters, responses: { 200: { description: 'Found' } } };
  const text = JSON.stringify({ ...head, info: { title: 'Hats', version: '1' }, paths: { '/hats': { get } } });
  return Object.fromEntries(importOpenApi([{ name: 'hats.json', text }], 'hats', new Set(flags)).files);
}

const caller = `flows:
  ask:
    trigger: { http: { path: /ask } }
    steps: [{ call: { flow: find, with: { size: [S, M], tint: [red, tan] } } }]`;
const swaggerList = (name: string, collectionFormat?: string) => ({
  name,
  in: 'query',
  type: 'array',
  collectionFormat,
});
const openApiList = (name: string, explode?: boolean) => ({ name, in: 'query', schema: { type: 'array' }, explode });

describe('lists in OpenAPI parameters', () => {
  afterEach(closeAll);

  it('are sent joined or repeated, as the document says', async () => {
    const shop = await backEnd(() => ({}));
    for (const [head, parameters] of [
      [
        { swagger: '2.0', host: new URL(shop.url).host, schemes: ['http'] },
        [swaggerList('size'), swaggerList('tint', 'multi'), swaggerList('absent')],
      ],
      [{ openapi: '3.0.3', servers: [{ url: shop.url }] }, [openApiList('size', false), openApiList('tint')]],
    ] as [object, object[]][]) {
      await (await serve(caller, imported(head, parameters, 'client'))).send('/ask', { body: '{}' });
    }
    assert.deepEqual(
      shop.calls.map(({ url }) => decodeURIComponent(url)),
      Array(2).fill('/hats?size=S,M&tint=red&tint=tan'),
    );
  });

  it('are split when they are served', async () => {
    const files = imported({ swagger: '2.0' }, [swaggerList('size', 'pipes')]);
    files['hats.flow.yaml'] = files['hats.flow.yaml']!.replace(/response:.*/s, 'response:\n      body: ${size}\n');
    const { send } = await serve('flows: {}', files);
    assert.equal((await send('/hats?size=S%7CM', { method: 'GET' })).text, '["S","M"]');
    assert.equal((await send('/hats', { method: 'GET' })).text, '[]');
  });
});
