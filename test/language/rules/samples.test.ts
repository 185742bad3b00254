import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { checkProject } from '../../../language/rules/check.ts';
import { variablesAt } from '../../../language/rules/scope.ts';
import { Lines } from '../../../language/source/lines.ts';
import { applyEdits } from '../../../language/source/span.ts';
import { createRuntime } from '../../../runner/engine/runtime.ts';
import { Deployment } from '../../../runner/host/deployment.ts';
import { isSerious, projectOf } from './checking.ts';

const read = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url), 'utf8');
const sound = ['contacts.flow.yaml', 'handlers.flow.yaml', 'splitter.flow.yaml'];
const faulty = ['mistakes.flow.yaml', 'unquoted.flow.yaml'];

describe('sample files', () => {
  for (const name of [...sound, ...faulty]) {
    it(`${name} gives exactly its marks, with either line ending`, () => {
      const marks = read(name)
        .split('\n')
        .flatMap(
          (line, index) =>
            /# expect: (\S+)/
              .exec(line)
              ?.slice(1)
              .map((code) => [index, code]) ?? [],
        );
      for (const text of [read(name), read(name).replaceAll('\n', '\r\n')]) {
        const found = checkProject(projectOf(text)).filter(isSerious);
        assert.deepEqual(
          found.map(({ start, code }) => [new Lines(text).positionAt(start).line, code]),
          marks,
        );
      }
    });
  }
});

describe('any truncation or mutation of a sample', () => {
  const typed = [
    ...'\n\t :-,#"\'{}[]!*&|>?%\\\0😀',
    '${',
    '\r\n',
    '---\n',
    '<<: ',
    '&a ',
    '*a',
    ': ',
    '- ',
    'null',
    '0',
    'constructor',
    '__proto__',
    'exclude: true',
  ];
  const edit = fc
    .tuple(fc.nat(5), fc.nat({ max: 1e6 }), fc.nat({ max: 1e6 }), fc.constantFrom(...typed))
    .map(([kind, one, two, piece]) => (text) => {
      const at = one % (text.length + 1);
      const lines = text.split('\n');
      const words = text.split(/([\w.]+)/);
      const word = (number) => (number % Math.max(1, words.length >> 1)) * 2 + 1;
      return [
        () => text.slice(0, at),
        () => text.slice(0, at) + piece + text.slice(at + (two % 3)),
        () => lines.toSpliced(one % lines.length, 1).join('\n'),
        () => lines.toSpliced(one % lines.length, 0, lines[two % lines.length]).join('\n'),
        () => words.toSpliced(word(one), 1, words[word(two)]).join(''),
        () => words.toSpliced(word(one), 1, piece).join(''),
      ][kind]();
    });
  const mutated = (names, change = (text) => text) =>
    fc.tuple(fc.constantFrom(...names), fc.array(edit, { minLength: 1, maxLength: 3 })).map(([name, edits]) => ({
      [name]: edits.reduce((text, apply) => apply(text), change(read(name))),
    }));
  const options = (numRuns) => ({ seed: 11, numRuns, endOnFailure: true });

  it('is checked to the end, with ranges and quick fixes that fit its text', () => {
    const property = fc.property(
      mutated([...sound, ...faulty, 'handlers.flowtest.yaml']),
      fc.nat(),
      (files, number) => {
        const project = projectOf(files);
        const [file] = project.files;
        const found = checkProject(project);
        for (const { code, message, start, end } of found) {
          assert.notEqual(code, 'check-failed', message);
          assert.ok(start >= 0 && start <= end && end <= file.text.length, message);
        }
        for (const { edits } of found[number % found.length]?.fixes?.() ?? []) {
          assert.notEqual(
            applyEdits(
              file.text,
              edits.filter((each) => !each.file),
            ),
            file.text,
          );
        }
        assert.ok(variablesAt(project, file, number % (file.text.length + 1)).some(({ name }) => name === 'env'));
      },
    );
    return fc.assert(property, options(600));
  });

  it('gives the same findings whether or not the sample was checked before it', () => {
    const foundAfter = (earlier, files) => {
      checkProject(projectOf(earlier));
      return checkProject(projectOf(files)).map(({ code, start, message }) => `${start} ${code} ${message}`);
    };
    const property = fc.property(mutated([...sound, ...faulty]), (files) => {
      const [name] = Object.keys(files);
      assert.deepEqual(foundAfter({ [name]: read(name) }, files), foundAfter({ 'other.flow.yaml': '' }, files));
    });
    return fc.assert(property, options(200));
  });

  it('loads in the runner if it has no errors', () => {
    // Only a database can tell whether SQL is sound. Loading sends no request.
    const withoutSql = (text) => text.replace(/^ +init: .*\n/m, '');
    const property = fc.property(mutated(sound, withoutSql), async (files) => {
      const project = projectOf(files);
      fc.pre(checkProject(project).every(({ severity }) => severity !== 'error'));
      const deployment = await Deployment.prepare(createRuntime({ sink() {} }), { project, env: {} });
      await deployment.finish(0);
    });
    return fc.assert(property, options(100));
  });
});
