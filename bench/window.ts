import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { agentFile, launchElectron, writeFiles } from '../e2e/launch';

const STARTS = 3;
const AGENTS = 500;
const DRAG_MOVES = 120;
const FIRST_CARD = '.node-agent';

/** As text, because tsx adds helpers to a function that the page does not have. */
const RECORD_FRAMES = `window.frameTimes = [];
  requestAnimationFrame(function note(time) { frameTimes.push(time); requestAnimationFrame(note); });`;

function quantile(values: number[], share: number): number {
  return values.toSorted((left, right) => left - right)[Math.ceil(values.length * share) - 1]!;
}

/** Carries a card back and forth over its neighbours and the main loop, so that drop previews are timed too. */
async function timeDragFrames(page: Page): Promise<number[]> {
  const pane = (await page.locator('.canvas-pane').boundingBox())!;
  await page.locator(FIRST_CARD).first().hover();
  await page.mouse.down();
  await page.evaluate(RECORD_FRAMES);
  for (const [across, down] of [
    [0.9, 0.5],
    [0.4, 0.2],
    [0.1, 0.5],
  ] as const) {
    await page.mouse.move(pane.x + pane.width * across, pane.y + pane.height * down, { steps: DRAG_MOVES / 3 });
  }
  const times = await page.evaluate<number[]>('frameTimes');
  await page.locator('.node-dragged').waitFor();
  await page.keyboard.press('Escape');
  await page.mouse.up();
  return times.slice(1).map((time, index) => time - times[index]!);
}

async function measure(scratch: string, target: string): Promise<string> {
  const starts: number[] = [];
  const frames: number[] = [];
  for (let attempt = 0; attempt < STARTS; attempt++) {
    const began = performance.now();
    const app = await launchElectron(mkdtempSync(join(scratch, 'home-')), [target]);
    try {
      const page = await app.firstWindow();
      await page.waitForFunction(`document.querySelector('${FIRST_CARD}') !== null`);
      starts.push(performance.now() - began);
      frames.push(...(await timeDragFrames(page)));
    } finally {
      await app.close();
    }
  }
  return `${(quantile(starts, 0.5) / 1000).toFixed(2)} s | ${quantile(frames, 0.95).toFixed(1)} ms`;
}

/** Needs a build and a display. */
export async function benchWindow(): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'loopfold-bench-'));
  try {
    const large = join(scratch, 'large');
    for (let index = 0; index < AGENTS; index++) writeFiles(large, agentFile(`desk-${index}`));
    console.log(
      `| Project | Cold start to first canvas (median of ${STARTS}) | p95 frame while dragging |\n| --- | --- | --- |`,
    );
    console.log(`| The sample | ${await measure(scratch, '--sample')} |`);
    console.log(`| ${AGENTS} subagents | ${await measure(scratch, large)} |`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
