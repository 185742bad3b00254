import assert from 'node:assert/strict';
import { fileShapes } from '../../language/flow/files.ts';
import { resolved } from '../../language/flow/shape-at.ts';
import { parseFile } from '../../language/project/parsed-file.ts';
import { parseYaml } from '../../language/source/parse-yaml.ts';
import { nodeAt } from '../../language/source/yaml-path.ts';
import { entryOf } from '../../language/source/yaml-tree.ts';
import { valueOf } from '../../language/source/yaml-value.ts';
import { toYaml } from '../../language/source/yaml-write.ts';

/** Each shape with an example, the path to it, and what puts a value there in a whole file. */
function* examplesUnder(declared, path, wrap, seen) {
  const shape = resolved(declared);
  if (seen.has(shape)) return;
  seen.add(shape);
  if (shape.example) yield { shape, path, wrap };
  const under = (inner, step, put) => examplesUnder(inner, [...path, ...step], (value) => wrap(put(value)), seen);
  if (shape.form === 'list') yield* under(shape.of, [0], (value) => [value]);
  if (shape.form === 'map') yield* under(shape.of, ['name'], (value) => ({ name: value }));
  for (const option of shape.form === 'either' ? shape.options : []) yield* under(option, [], (value) => value);
  for (const [type, each] of Object.entries(shape.types ?? {})) yield* under(each, [], (value) => ({ type, ...value }));
  for (const [name, field] of Object.entries(shape.fields ?? {})) yield* under(field, [name], (value) => ({ [name]: value }));
}

describe('the examples in the declarations', () => {
  const seen = new Set();
  for (const [kind, fileShape] of Object.entries(fileShapes)) {
    it(`are valid in a ${kind} file`, () => {
      for (const { shape, path, wrap } of examplesUnder(fileShape, [], (value) => value, seen)) {
 const { example, fields = {}, exclusive = [] } = shape;
        const { root, problems } = parseYaml(example);
        assert.deepEqual(problems, [], example);
        const file = parseFile(kind, { path: 'example', text: toYaml(wrap(valueOf(root))) });
        const { start } = nodeAt(file.document.root, path);
        // The objects around the example lack fields. That is reported on a key before it.
        const isAround = (problem) => problem.code === 'missing-field' && problem.start < start;
        const own = file.problems.filter((problem) => !isAround(problem));
        assert.deepEqual(own.map(({ message }) => message), [], file.text);
        const needed = [
          ...Object.keys(fields).filter((name) => fields[name].required && name !== 'type').map((name) => [name]),
          ...exclusive.filter(({ required }) => required).map((group) => group.fields),
        ];
        if (root.kind === 'map') for (const names of needed) assert.ok(names.some((name) => entryOf(root, name)), `${example} lacks ${names}`);
      }
    });
  }
});
