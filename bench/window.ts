import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { agentFile, launchElectron, writeFiles } from '../e2e/launch';
import { LoopfoldWindow } from '../e2e/loopfold-window';
import { startMessagesServer, type MessagesServerOptions } from '../src-main/engine/testing/messages-server';

const STARTS = 3;
const AGENTS = 500;
const TASKS = 150;
const MOVES = 40;
const EVAL_WATCH_MS = 5000;
const CARDS = '.node-agent';

/** As text, because tsx adds helpers to a function that the page does not have. */
const RECORD_FRAMES = `{ const times = window.frameTimes = [];
  requestAnimationFrame(function note(time) { times.push(time); if (window.frameTimes === times) requestAnimationFrame(note); }); }`;

function quantile(values: number[], share: number): number {
  return values.toSorted((left, right) => left - right)[Math.ceil(values.length * share) - 1]!;
}

function report(measure: string, figure: string): void {
  console.log(`| ${measure} | ${figure} |`);
}

function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(2)} s`;
}

/** Resolves once that many cards are in the page, and the frame that holds them is drawn. */
async function cardsDrawn(page: Page, least: number): Promise<void> {
  await page.waitForURL(/index/, { waitUntil: 'domcontentloaded' });
  await page.evaluate(`new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error('The cards were not drawn.')), 30000);
    (function look() {
      const isDrawn = document.querySelectorAll('${CARDS}').length >= ${least};
      requestAnimationFrame(isDrawn ? () => setTimeout(resolve) : look);
    })();
  })`);
}

/** Over all of the app's processes. Unlike the clock, it is hardly altered by other load on the machine. */
function cpuMs({ app }: LoopfoldWindow): Promise<number> {
  return app.evaluate((electron) =>
    electron.app.getAppMetrics().reduce((total, { cpu }) => total + (cpu.cumulativeCPUUsage ?? 0) * 1000, 0),
  );
}

async function reportFrames(window: LoopfoldWindow, measure: string, work: () => Promise<unknown>): Promise<void> {
  const { page } = window;
  const cpuBefore = await cpuMs(window);
  await page.evaluate(RECORD_FRAMES);
  await work();
  const times = await page.evaluate<number[]>('frameTimes.splice(0)');
  await page.evaluate('window.frameTimes = null');
  const frames = times.slice(1).map((time, index) => time - times[index]!);
  const cpu = ((await cpuMs(window)) - cpuBefore) / frames.length;
  report(`p95 frame ${measure}`, `${quantile(frames, 0.95).toFixed(1)} ms (CPU ${cpu.toFixed(1)} ms a frame)`);
}

/** Presses, and moves through points given as shares of the pane, with a rest at each. */
async function sweep(page: Page, stops: [across: number, down: number][]): Promise<void> {
  const pane = (await page.locator('.canvas-pane').boundingBox())!;
  await page.mouse.down();
  for (const [across, down] of stops) {
    await page.mouse.move(pane.x + pane.width * across, pane.y + pane.height * down, { steps: MOVES });
    await page.waitForTimeout(200);
  }
}

/** Over its neighbours and the main loop, so that drop previews are timed too. */
async function timeDrag(window: LoopfoldWindow, project: string): Promise<void> {
  const { page } = window;
  const pane = (await page.locator('.canvas-pane').boundingBox())!;
  await page.mouse.move(pane.x + pane.width / 2 + 40, pane.y + pane.height / 2);
  await reportFrames(window, `while dragging, ${project}`, () =>
    sweep(page, [
      [0.9, 0.5],
      [0.4, 0.2],
      [0.1, 0.5],
    ]),
  );
  await page.locator('.node-dragged').waitFor();
  await page.keyboard.press('Escape');
  await page.mouse.up();
}

async function timePan(window: LoopfoldWindow, view: string): Promise<void> {
  const { page } = window;
  const viewport = page.locator('.react-flow__viewport');
  const pane = (await page.locator('.canvas-pane').boundingBox())!;
  await page.mouse.move(pane.x + pane.width * 0.9, pane.y + 8);
  const before = await viewport.getAttribute('style');
  await reportFrames(window, `while panning, ${view}`, () =>
    sweep(page, [
      [0.1, 0.3],
      [0.9, 0.6],
      [0.85, 0.02],
    ]),
  );
  await page.mouse.up();
  if ((await viewport.getAttribute('style')) === before) throw new Error('The canvas did not pan.');
}

async function timeEval(window: LoopfoldWindow): Promise<void> {
  const { page } = window;
  await window.run();
  await page.locator('.node-lit').first().waitFor();
  await reportFrames(window, `during a live eval, ${AGENTS} subagents`, () => page.waitForTimeout(EVAL_WATCH_MS));
  await window.button('Cancel run').click();
}

/** The main loop hands each task to the subagent that it names. */
const delegate: MessagesServerOptions['reply'] = ({ messages }) => {
  const agent = messages.length === 1 && /Ask (desk-\d+)/.exec(JSON.stringify(messages[0]))?.[1];
  const input = { subagent_type: agent, description: 'Hand over', prompt: 'Answer.' };
  return agent ? [{ type: 'tool_use', id: `toolu_${agent}`, name: 'Agent', input }] : 'Done.';
};

function writeLargeProject(dir: string): string {
  for (let index = 0; index < AGENTS; index++) writeFiles(dir, agentFile(`desk-${index}`));
  const tasks = Array.from({ length: TASKS }, (_, index) => ({
    id: `task-${index}`,
    turns: [`Ask desk-${index}`],
    checks: { answer_contains: 'Done' },
  }));
  return writeFiles(dir, { '.loopfold/tasks.yaml': JSON.stringify({ version: 1, tasks }) });
}

async function inWindow<Result>(
  scratch: string,
  args: string[],
  env: Record<string, string>,
  work: (window: LoopfoldWindow) => Promise<Result>,
): Promise<Result> {
  const app = await launchElectron(mkdtempSync(join(scratch, 'home-')), args, env);
  try {
    return await work(new LoopfoldWindow(app, await app.firstWindow()));
  } finally {
    await app.close();
  }
}

async function reportMedian(measure: string, time: () => Promise<number>): Promise<void> {
  const times: number[] = [];
  while (times.length < STARTS) times.push(await time());
  report(`${measure} (median of ${STARTS})`, seconds(quantile(times, 0.5)));
}

function timeColdStart(scratch: string, target: string): Promise<number> {
  const began = performance.now();
  return inWindow(scratch, [target], {}, ({ page }) => cardsDrawn(page, 1).then(() => performance.now() - began));
}

/** With `whole`, until the view has been fitted and every card is on screen. */
function timeOpening(scratch: string, dir: string, whole: boolean): Promise<number> {
  return inWindow(scratch, [], {}, async (window) => {
    await window.answerPicker(dir);
    await window.page.getByRole('button', { name: 'Try the sample' }).hover();
    const began = performance.now();
    await window.page.keyboard.press('ControlOrMeta+o');
    await cardsDrawn(window.page, 1);
    if (whole) await window.page.keyboard.press('0').then(() => cardsDrawn(window.page, AGENTS));
    return performance.now() - began;
  });
}

/** Needs a build and a display. */
export async function benchWindow(): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'loopfold-bench-'));
  const server = await startMessagesServer({ reply: delegate, delayMs: 150 });
  try {
    const large = writeLargeProject(join(scratch, 'large'));
    report('Measure', 'Result');
    report('---', '---');
    await reportMedian('Cold start to the canvas, the sample', () => timeColdStart(scratch, '--sample'));
    await reportMedian(`Cold start to the canvas, ${AGENTS} subagents`, () => timeColdStart(scratch, large));
    await reportMedian(`Opening a folder of ${AGENTS} subagents, to its first view`, () =>
      timeOpening(scratch, large, false),
    );
    await reportMedian(`The same, to all ${AGENTS} cards on screen`, () => timeOpening(scratch, large, true));
    await inWindow(
      scratch,
      [large],
      { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: 'sk-ant-bench' },
      async (window) => {
        const { page } = window;
        await cardsDrawn(page, 1);
        await timeDrag(window, `${AGENTS} subagents`);
        await timePan(window, `${AGENTS} subagents`);
        await timeEval(window);
        await page.keyboard.press('0');
        await cardsDrawn(page, AGENTS);
        await timePan(window, `all ${AGENTS} cards on screen`);
      },
    );
  } finally {
    await server.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}
