import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import { fileShapes } from '../../language/flow/files.ts';
import { fileKindOf } from '../../language/project/membership.ts';
import { findFiles, root } from '../../scripts/paths.ts';

const read = (file) => readFileSync(path.join(root, file), 'utf8');
const schemas = Object.fromEntries(Object.keys(fileShapes).map((kind) => [kind, JSON.parse(read(`schemas/${kind}.schema.json`))]));

describe('the schemas for other editors', () => {
  const ajv = new Ajv({ strictTypes: false, schemas });

  it('accept every example', () => {
    const files = findFiles('examples/**/*.yaml').filter(fileKindOf);
    assert.ok(files.length > 0);
    for (const file of files) assert.ok(ajv.validate(fileKindOf(file), load(read(file), { schema: CORE_SCHEMA.withTags(mergeTag) })), `${file}: ${ajv.errorsText()}`);
  });

  for (const [step, fault] of [
    ['{ timout: 5s }', /additional properties/],
    ['{ wait: soon }', /must match pattern/],
    ['{ http: { method: FETCH } }', /allowed values/],
    ['{ split: { steps: [] } }', /required property 'over'/],
  ]) {
    it(`refuse ${step}`, () => {
      assert.equal(ajv.validate('flow', load(`flows: { a: { steps: [${step}] } }`)), false);
      assert.match(ajv.errorsText(), fault);
    });
  }

  it('stand alone, in draft 7, with the descriptions that editors show', () => {
    for (const schema of Object.values(schemas)) {
      assert.equal(schema.$schema, 'http://json-schema.org/draft-07/schema#');
      assert.doesNotMatch(JSON.stringify(schema), /"\$ref":"(?!#\/definitions\/)/);
    }
    assert.match(schemas.flow.definitions.step.properties.when.description, /only when/);
  });
});
