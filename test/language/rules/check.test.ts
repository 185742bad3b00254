import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { typeLabel } from '../../../language/expression/types.ts';
import { limits } from '../../../language/limits.ts';
import { createProject } from '../../../language/project/project.ts';
import { checkFile } from '../../../language/rules/check-file.ts';
import { checkProject, diagnosticsByFile } from '../../../language/rules/check.ts';
import { notImported } from '../../../language/rules/each/not-imported.ts';
import { factsOf } from '../../../language/rules/model/facts.ts';
import { variablesAt } from '../../../language/rules/scope.ts';
import { assertMarks, fileOf, isSerious, projectOf, steps } from './checking.ts';

describe('checking a project', () => {
  const caller = fileOf('a.flow.yaml', steps('- call: helper'));
  const withHelper = (text) =>
    diagnosticsByFile(createProject('/p', [caller, fileOf('b.flow.yaml', text)])).get(caller);

  it("keeps a file's findings until what they rest on changes", () => {
    const first = withHelper('flows: { helper: { steps: [log: A] } }');
    assert.deepEqual(first, []);
    assert.equal(withHelper('flows: { helper: { steps: [log: B] } }'), first);
    assert.equal(withHelper('flows: { helper: {}, another: {} }'), first);
    assert.equal(withHelper('flows: { helper: { params: { total: number } } }')[0].code, 'missing-field');
    assert.equal(withHelper('flows: { renamed: {} }')[0].code, 'unknown-target');
    assert.deepEqual(withHelper('flows: { helper: {} }'), []);
  });

  it('checks an untouched flow again when what it calls, or an anchor that it uses, changes', () => {
    const codesIn = (text) =>
      checkProject(projectOf(text))
        .filter(isSerious)
        .map(({ code }) => code);
    const text = `x-shared: &shared { log: A }
flows:
  first: { trigger: { startup: true }, steps: [call: helper] }
  second: { trigger: { startup: true }, steps: [*shared] }
  helper: { steps: [log: B] }`;
    assert.deepEqual(codesIn(text), []);
    assert.deepEqual(codesIn(text.replace('  helper:', '  renamed:')), ['unknown-target']);
    assert.deepEqual(codesIn(text.replace('log: A', 'log: "${lost}"')), ['unknown-variable']);
  });

  it('finds after any edits of other files what a fresh check finds', () => {
    const main = `flows:
  main:
    trigger: { http: { path: /a } }
    use: [paging]
    steps: [call: helper, publish: { queue: jobs }, { sql: { connector: store, query: "select \${limit}" } }]
constants: { spare: 1 }`;
    const other = fc.record({
      name: fc.constantFrom('helper', 'main', 'other'),
      trigger: fc.constantFrom('', 'trigger: { http: { path: /a } },', 'trigger: { queue: { name: jobs } },'),
      params: fc.constantFrom('', 'params: { total: number },', 'parms: { total: number },', 'use: [paging],'),
      step: fc.constantFrom('log: A', 'call: main', 'log: "${spare}"'),
      beside: fc.constantFrom(
        '',
        'connectors: { store: { type: sqlite } }',
        'connectors: { store: { type: embedded } }',
        'constants: { limit: 5 }',
        'paramSets: { paging: { limit: integer } }',
      ),
    });
    const found = (files) => checkProject(createProject('/p', files)).map(({ code, message }) => `${code} ${message}`);
    const property = fc.property(fc.array(other, { minLength: 2 }), (edits) => {
      const kept = fileOf('m.flow.yaml', main);
      for (const { name, trigger, params, step, beside } of edits) {
        const text = `flows: { ${name}: { ${trigger} ${params} steps: [${step}] } }\n${beside}`;
        const [first, second] = [kept, fileOf('m.flow.yaml', main)].map((file) =>
          found([file, fileOf('b.flow.yaml', text)]),
        );
        assert.deepEqual(first, second);
      }
    });
    fc.assert(property, { seed: 3, numRuns: 50 });
  });

  it('says which flow holds a fault, and names none for syntax or what flows share', () => {
    const flowsOf = (text) =>
      checkProject(projectOf(text))
        .filter(isSerious)
        .map(({ flow }) => flow);
    assert.deepEqual(flowsOf(steps('- log: ${a}', '- wat: 1')), ['main', 'main']);
    assert.deepEqual(flowsOf(steps('- log: "A')), [undefined]);
    assert.deepEqual(flowsOf('flows:\n  a: { steps: &s [wat: 1, log: "${a}"] }\n  b: { steps: *s }'), [
      undefined,
      undefined,
    ]);
  });

  it('knows a connector that only the chosen environment declares', () => {
    const project = 'environments:\n  live: { connectors: { extra: { type: sqlite } } }\n';
    assertMarks(
      { 'millrace.yaml': project, 'a.flow.yaml': steps('- sql: { connector: extra, query: select 1 }') },
      'live',
    );
  });

  it('stops at the limit on errors, and then lets nothing run', () => {
    const found = checkProject(projectOf(steps(...Array(limits.errorsInFile.value + 5).fill('- goto: nowhere'))));
    assert.equal(found.length, limits.errorsInFile.value);
    assert.match(found.at(-1).message, /the rest of the file is not checked/);
    assert.equal(found.at(-1).flow, undefined);
  });

  it('goes on when a rule throws', () => {
    const project = projectOf(steps('- notImported: A'));
    const broken = { flow: () => assert.fail('Broken') };
    const found = checkFile(project.files[0], factsOf(project).asker(), () => project, {
      rules: [broken, notImported],
    });
    assert.deepEqual(
      found.map(({ code }) => code),
      ['check-failed', 'not-imported'],
    );
  });
});

describe('the variables at a place', () => {
  function at(marked) {
    const project = projectOf(marked.replace('¦', ''));
    const set = variablesAt(project, project.files[0], marked.indexOf('¦')).filter(({ isSet }) => isSet);
    return Object.fromEntries(set.map(({ name, type, kind }) => [name, kind === 'built-in' ? kind : typeLabel(type)]));
  }
  const always = { request: 'built-in', retries: 'built-in', cache: 'built-in', env: 'built-in', id: 'text' };

  it('are those set on the way, with their types, also in a half-typed expression', () => {
    const text = steps(
      '- { id: q, sql: select 1 }',
      '- split:',
      '    over: [{ n: 1 }]',
      '    steps:',
      '      - log: ${it¦',
      '- set: { later: 1 }',
    );
    const expected = { q: '{ rows: list, count: number }', item: '{ n: number }', index: 'number', last: 'built-in' };
    assert.deepEqual(at(text), { ...always, ...expected });
  });

  it('are known in an empty condition and an unclosed brace', () => {
    assert.deepEqual(at(steps('- set: { a: true }', '- when: ¦', '  set: { b: 1 }')), { ...always, a: 'boolean' });
    assert.deepEqual(at(steps('- set: { a: true }', '- when: ¦')), { ...always, a: 'boolean' });
    assert.deepEqual(at(steps('- set: { a: true, b: "${¦')), { ...always, a: 'boolean' });
  });

  it("include a step's result in a handler that has no action yet", () => {
    assert.ok('q' in at(steps('- id: q', '  sql: select 1', '  handlers:', '    - when: q¦')));
  });

  it('are constants and env where the project loads', () => {
    assert.deepEqual(at('constants: { a: 1 }\nconnectors:\n  b: { type: http, url: "${¦}" }'), {
      a: 'number',
      env: 'built-in',
    });
  });
});
