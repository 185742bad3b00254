import { FileCoverage, Position, StatementCoverage, TestCoverageCount, Uri } from 'vscode';
import type { CustomEvents } from '../../runner/debug/protocol.ts';

type Steps = CustomEvents['millrace/testCoverage']['steps'];

/** A flow file's steps, which VS Code knows as statements. */
export class StepCoverage extends FileCoverage {
  readonly steps: StatementCoverage[];

  constructor(file: string, steps: Steps) {
    super(Uri.file(file), new TestCoverageCount(steps.filter(({ attempts }) => attempts > 0).length, steps.length));
    this.steps = steps.map(({ line, attempts }) => new StatementCoverage(attempts, new Position(line, 0)));
  }
}
