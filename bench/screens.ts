import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { launchElectron } from '../e2e/launch';
import { LONG_TASKS, RUNS, STEPS, writeProject } from './screens/project';

const OPENINGS = 5;
const KEY_PRESSES = 60;
const SCROLL_FRAMES = 240;

// The page's own scripts are text, because tsx adds helpers to a function that the page does not have.

/** From a key press to the first frame painted after `isDone` holds. */
function timeKey(page: Page, key: string, isDone: string): Promise<number> {
  return page.evaluate<number>(`new Promise((resolve) => {
    const position = document.querySelector('.trace-position')?.textContent;
    const began = performance.now();
    document.body.dispatchEvent(new KeyboardEvent('keydown', { key: '${key}', bubbles: true }));
    requestAnimationFrame(function look() {
      if (${isDone}) setTimeout(() => resolve(performance.now() - began));
      else requestAnimationFrame(look);
    });
  })`);
}

function timeScrolling(page: Page): Promise<number[]> {
  return page.evaluate<number[]>(`new Promise((resolve) => {
    const times = [];
    requestAnimationFrame(function scroll(time) {
      document.querySelector('.trace-table').scrollTop += 120;
      if (times.push(time) <= ${SCROLL_FRAMES}) requestAnimationFrame(scroll);
      else resolve(times.slice(1).map((later, index) => later - times[index]));
    });
  })`);
}

function printRow(name: string, times: number[], target: string): void {
  const sorted = times.toSorted((left, right) => left - right);
  const at = (share: number): string => `${sorted[Math.ceil(sorted.length * share) - 1]!.toFixed(0)} ms`;
  console.log(`| ${name} | ${at(0.5)} | ${at(0.95)} | ${target} |`);
}

async function repeat(times: number, time: () => Promise<number>): Promise<number[]> {
  const results: number[] = [];
  while (results.length < times) results.push(await time());
  return results;
}

async function timeTrace(page: Page, name: string): Promise<void> {
  const isOpen = `document.querySelector('.timeline-cell[aria-selected="true"]')`;
  const step = (): Promise<number> =>
    timeKey(page, 'ArrowDown', `document.querySelector('.trace-position').textContent !== position`);
  const close = (): Promise<number> => timeKey(page, 'Escape', `document.querySelector('.trace-table')`);
  const open = (): Promise<number> => timeKey(page, 'Enter', isOpen);

  printRow(`Open ${name}`, await repeat(OPENINGS, () => open().finally(close)), '500 ms');
  await open();
  await page.getByRole('slider').fill(String(STEPS - 1000));
  printRow(`Step through ${name}`, await repeat(KEY_PRESSES, step), '50 ms');
  await page.getByRole('button', { name: 'Context the model saw' }).click();
  printRow('The same, with the context shown', await repeat(KEY_PRESSES, step), '50 ms');
  await close();
}

async function measure(page: Page): Promise<void> {
  const steps = STEPS.toLocaleString('en');
  await page.getByRole('button', { name: 'Traces', exact: true }).click();
  await page.getByRole('button', { name: 'All traces' }).waitFor();
  console.log('| What | Median | p95 | Target |\n| --- | --- | --- | --- |');
  const runs = `${RUNS.toLocaleString('en')} runs`;
  printRow(
    `Open a table of ${runs}`,
    [await timeKey(page, '/', `document.querySelector('.trace-table [aria-selected]')`)],
    '',
  );
  printRow(`A frame while scrolling ${runs}`, await timeScrolling(page), '20 ms');

  await page.getByLabel('Task', { exact: true }).selectOption(LONG_TASKS[0]!);
  await timeTrace(page, `a trace of ${steps} steps`);
  await page.getByRole('button', { name: 'Pin to compare' }).click();
  await page.getByLabel('Task', { exact: true }).selectOption(LONG_TASKS[1]!);
  await timeTrace(page, `two such traces, aligned`);
}

/** Needs a build and a display. */
export async function benchScreens(): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'loopfold-bench-'));
  try {
    const [home, dir] = [join(scratch, 'home'), join(scratch, 'project')];
    writeProject(dir, home);
    const app = await launchElectron(home, [dir]);
    await measure(await app.firstWindow()).finally(() => app.close());
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
