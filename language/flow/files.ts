import { enactorSettings } from '../enactor/declarations.ts';
import { auth } from './auth.ts';
import { connector, connectorOverride, type Connector } from './connector.ts';
import { flowTest } from './flow-test.ts';
import { flow } from './flow.ts';
import { handler } from './handler.ts';
import { params } from './params.ts';
import { map, name, named, object, text, value, type Read, type Shape } from './shape.ts';
import { step } from './step.ts';

/** The shapes that `named` stands for. */
export const definitions: Readonly<Record<string, Shape>> = { step, handler, connector };

const constant = value('The value. It may use `env` and the constants above it.', { atLoad: true });

const projectWideFields = {
  connectors: map(
    'The systems that flows talk to. `api`, `broker` and `db` exist without being declared.',
    named<Connector>('connector'),
    {
      keys: { declares: 'connector' },
    },
  ),
  auth: map('Ways to sign in, and to check who is calling.', auth, { keys: { declares: 'auth' } }),
  constants: map('Values that every flow can read.', constant, { keys: { declares: 'constant' } }),
  paramSets: map('Params that flows share, with `use`.', params('The params of this set.'), {
    keys: { declares: 'paramSet' },
  }),
};

const environment = object('What differs in one environment.', {
  connectors: map('Changes to connectors, field by field.', connectorOverride, { keys: { uses: 'connector' } }),
  constants: map('Other values for constants.', constant, { keys: { uses: 'constant' } }),
});
export type Environment = Read<typeof environment>;

export const fileShapes = {
  project: object("millrace.yaml, which marks a project's folder.", {
    name: text('The name of the project.', { verbatim: true }),
    ...projectWideFields,
    state: name(
      'The PostgreSQL or MySQL connector in which copies of this project share dedupe keys, checkpoints and schedules.',
      { uses: 'connector', category: 'sql' },
    ),
    environments: map('Overrides that `--env NAME` picks.', environment, { keys: { declares: 'environment' } }),
    enactor: enactorSettings,
  }),
  flow: object('A file of flows.', {
    ...projectWideFields,
    flows: map('The flows, by name.', flow, { keys: { declares: 'flow' } }),
  }),
  test: object('A file of flow tests.', { tests: map('The tests, by title.', flowTest) }),
};
export type FileKind = keyof typeof fileShapes;
export type FileModel<Kind extends FileKind> = Read<(typeof fileShapes)[Kind]>;
