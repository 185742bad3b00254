import type { ParsedFile } from '../../project/parsed-file.ts';
import type { Project } from '../../project/project.ts';
import { summarize } from './summary.ts';
import { topics, type Questions } from './topics.ts';

type Question = keyof Questions;

/** Asks about the project as a whole. Every answer is plain data. */
export type Ask = <Name extends Question>(
  question: Name,
  about: Parameters<Questions[Name]>[0],
) => ReturnType<Questions[Name]>;

export interface Answer {
  readonly question: Question;
  readonly about: string;
  readonly value: unknown;
  signature?: string;
}

/** What a file tells each of the topics. */
interface Told {
  readonly parts: readonly unknown[];
  readonly signatures: readonly string[];
  /** The latest facts that this file had a part in. */
  facts?: Facts;
}

const told = new WeakMap<ParsedFile, Told>();

function toldBy(file: ParsedFile): Told {
  let known = told.get(file);
  if (!known) {
    const summary = summarize(file);
    const parts = topics.map(({ partOf }) => partOf(summary));
    told.set(file, (known = { parts, signatures: parts.map((part) => JSON.stringify(part)) }));
  }
  return known;
}

/** What a project's files say of one another. It stays the very same object while no file's summary changes. */
export function factsOf({ files, environment }: Project): Facts {
  const all = files.map(toldBy);
  const earlier = all.find((each) => each.facts)?.facts;
  const byTopic = topics.map(({ questionsOf }, index) => {
    const signatures = [environment ?? '', ...all.map((each) => each.signatures[index]!)];
    const before = earlier?.byTopic[index];
    if (before?.isOf(signatures)) return before;
    return new Answers(
      signatures,
      questionsOf(
        all.map(({ parts }) => parts[index] as never),
        environment,
      ),
    );
  });
  const facts = earlier?.byTopic.every((each, index) => each === byTopic[index]) ? earlier : new Facts(byTopic);
  for (const each of all) each.facts = facts;
  return facts;
}

/** Those of one topic, each worked out once. */
class Answers {
  readonly questions: Partial<Questions>;
  readonly #signatures: readonly string[];
  readonly #given = new Map<Question, Map<string, Answer>>();

  constructor(signatures: readonly string[], questions: Partial<Questions>) {
    this.#signatures = signatures;
    this.questions = questions;
  }

  isOf(signatures: readonly string[]): boolean {
    return (
      signatures.length === this.#signatures.length &&
      signatures.every((each, index) => each === this.#signatures[index])
    );
  }

  to(question: Question, about: string): Answer {
    let given = this.#given.get(question);
    if (!given) this.#given.set(question, (given = new Map()));
    let answer = given.get(about);
    if (!answer) given.set(about, (answer = { question, about, value: this.questions[question]!(about as never) }));
    return answer;
  }
}

export class Facts {
  readonly byTopic: readonly Answers[];
  readonly #byQuestion: ReadonlyMap<string, Answers>;

  constructor(byTopic: readonly Answers[]) {
    this.byTopic = byTopic;
    this.#byQuestion = new Map(byTopic.flatMap((each) => Object.keys(each.questions).map((name) => [name, each])));
  }

  /** `asked` collects the answers that were given. */
  asker(asked?: Set<Answer>): Ask {
    return ((question, about) => {
      const answer = this.#byQuestion.get(question)!.to(question, about);
      asked?.add(answer);
      return answer.value;
    }) as Ask;
  }

  /** Whether an answer that held under other facts is still true. */
  upholds(earlier: Answer, others: Facts): boolean {
    const answers = this.#byQuestion.get(earlier.question)!;
    if (others.byTopic.includes(answers)) return true;
    const answer = answers.to(earlier.question, earlier.about);
    return answer.value === earlier.value || signatureOf(answer) === signatureOf(earlier);
  }
}

function signatureOf(answer: Answer): string {
  return (answer.signature ??= JSON.stringify([answer.value]));
}
