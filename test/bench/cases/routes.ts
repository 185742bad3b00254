// The last of a thousand routes, in a hundred files, beside a project that has only that one.
import { makeProject, startRunner } from '../../support/cli.ts';
import { httpTrial } from '../support/http-trial.ts';
import { interleaved } from '../support/measure.ts';
import type { Result } from '../support/results.ts';

const flow = (number: number) => `
  quote${number}:
    trigger: { http: { method: POST, path: "/shops/{shop}/quotes${number}" } }
    params:
      price: { type: number, min: 0 }
    steps:
      - { when: price > 1000, stop: { error: TOO_LARGE } }
    response:
      body: { shop: "\${shop}", total: "\${price * 3}" }`;

const load = {
  path: '/shops/north/quotes0',
  bodies: ['{"price":10.10}'],
  isRight: (answer: string) => answer === '{"shop":"north","total":30.3}',
};

function projectOf(files: number, flowsInEach: number): string {
  const numbers = (file: number) =>
    Array.from({ length: flowsInEach }, (_, index) => (files - file) * flowsInEach - index - 1);
  const texts = Array.from({ length: files }, (_, file) => [
    `part${file}.flow.yaml`,
    `flows:${numbers(file).map(flow).join('')}\n`,
  ]);
  return makeProject({ 'millrace.yaml': 'name: bench', ...Object.fromEntries(texts) });
}

export async function run(): Promise<Result[]> {
  const trialOf = (project: string) => () => httpTrial(() => startRunner(project), load, { seconds: 1.5, warmUp: 1 });
  const { one, hundred, thousand } = await interleaved(3, {
    one: trialOf(projectOf(1, 1)),
    hundred: trialOf(projectOf(10, 10)),
    thousand: trialOf(projectOf(100, 10)),
  });
  return [
    {
      measure: 'Rate with 1,000 flows',
      unit: 'requests/s',
      millrace: thousand.rate,
      peer: { name: 'one flow', value: one.rate },
      target: { atLeast: 0.8 },
    },
    {
      measure: 'Start with 1,000 flows',
      unit: 'ms',
      millrace: thousand.startUp,
      peer: { name: '100 flows', value: hundred.startUp },
      target: { atMost: 10 },
    },
  ];
}
