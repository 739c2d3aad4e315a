import { measure } from './verdict/measure';
import { exactTest, loopfold, lowerTotal, type Rule } from './verdict/rules';
import { OTHER_SHAPES, REFERENCE, type Shape } from './verdict/suites';

/** The rule's constants were chosen on seeds below 100. */
const SEED = 7001;
/** Simulated tasks per row, so that a row of large suites takes no longer than one of small suites. */
const TASKS_PER_ROW = 40_000;

const RULES: [name: string, rule: Rule][] = [
  ['Loopfold', loopfold],
  ['Lower total, 2 repeats', lowerTotal],
  ['Exact test, 24 repeats', exactTest],
];

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

function printRow(cells: readonly string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

function printShape(shape: Shape, suites: number, seed: number): void {
  for (const [index, [name, rule]] of RULES.entries()) {
    const { caught, falseAlarms, holds, unclear, runs, rounds } = measure(rule, shape, suites, seed);
    const shares = [caught, falseAlarms, holds, unclear].map(percent);
    printRow([index === 0 ? shape.name : '', name, ...shares, runs.toFixed(0), rounds.toFixed(1)]);
  }
}

export async function benchVerdict(): Promise<void> {
  const columns = ['Suite', 'Rule', 'Caught', 'False alarms', 'Holds', 'Unclear', 'Mean runs', 'Rounds'];
  printRow(columns);
  printRow(columns.map(() => '---'));
  for (const [index, shape] of [REFERENCE, ...OTHER_SHAPES].entries()) {
    printShape(shape, TASKS_PER_ROW / shape.tasks, SEED + index);
  }
}
