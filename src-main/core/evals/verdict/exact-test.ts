import type { Tally } from './statistics';

const logFactorials = [0];

function logFactorial(count: number): number {
  for (let next = logFactorials.length; next <= count; next++) {
    logFactorials.push(logFactorials[next - 1]! + Math.log(next));
  }
  return logFactorials[count]!;
}

function logChoose(count: number, chosen: number): number {
  return logFactorial(count) - logFactorial(chosen) - logFactorial(count - chosen);
}

/** Fisher's one-sided exact test: the chance of a drop at least this large between two equal systems. */
export function chanceOfDrop(before: Tally, after: Tally): number {
  const passes = before.passes + after.passes;
  const logWays = logChoose(before.runs + after.runs, passes);
  let chance = 0;
  for (let afterPasses = Math.max(0, passes - before.runs); afterPasses <= after.passes; afterPasses++) {
    chance += Math.exp(logChoose(after.runs, afterPasses) + logChoose(before.runs, passes - afterPasses) - logWays);
  }
  return Math.min(1, chance);
}
