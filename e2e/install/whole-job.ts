import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { hasSandbox } from '../../src-main/engine/tools/sandbox';
import { writeFiles } from '../launch';
import type { LoopfoldWindow } from '../loopfold-window';
import type { Stranger } from './stranger';

const CALL = { trace_id: 't1', ts: '2026-01-02T10:00:00Z', agent: 'returns', duration_ms: 900, input_tokens: 400 };

/** Its check passes only where Node starts inside the sandbox, and cannot see the user's files. */
function sandboxTasks(user: Stranger) {
  const commands = ['node -e "process.exit(0)"', `! test -e "${user.env.LOOPFOLD_HOME}"`];
  const tasks = [{ id: 'sandbox', turns: 'What is your return policy?', checks: { commands } }];
  writeFiles(user.home, { '任务 list.yaml': JSON.stringify({ version: 1, tasks }) });
  return join(user.home, '任务 list.yaml');
}

/** Touches each thing that packing could break: servers, SQLite, a worker thread, the sandbox and templates. */
export async function wholeJobInTerminal(user: Stranger, loopfold: string, dir: string) {
  const json = async (...args: string[]) => JSON.parse(await user.succeed(loopfold, [...args, '--json']));
  const demo = await user.succeed(loopfold, ['demo']);
  expect(demo).toMatch(/Holds.*Worse.*Holds.*SKILL\.md/s);
  expect(demo).not.toContain('\x1b');

  expect((await json('inspect', dir)).agents).toHaveLength(7);
  writeFiles(user.home, { '流量 log/traces.jsonl': JSON.stringify(CALL) });
  expect((await json('import', dir, '流量 log/traces.jsonl')).agents).toMatchObject([{ name: 'returns', calls: 1 }]);
  if (hasSandbox(user.env)) {
    const options = ['--tasks', sandboxTasks(user), '--repeats', '1', '--yes', '--trust'];
    expect(await json('eval', dir, ...options)).toMatchObject({ runs: 1, passes: 1 });
  }
  await json('merge', dir, 'orders', 'shipping');
  expect((await json('check', dir, '--yes', '--trust')).verdict).toBe('holds');
  for (const format of ['project', 'plugin', 'api', 'patch']) {
    await json('export', dir, '--format', format, '--out', `导出 ${format}`);
    expect(existsSync(join(user.home, `导出 ${format}`))).toBe(true);
  }
  const shipping = join(dir, '.claude/agents/shipping.md');
  await json('apply', dir, '--yes');
  expect(existsSync(shipping)).toBe(false);
  await json('undo', dir);
  expect(existsSync(shipping)).toBe(true);
}

export async function wholeJobInWindow(user: Stranger, window: LoopfoldWindow) {
  await window.fold('returns');
  await window.run();
  await window.expectVerdict('Worse');
  await window.goTo('Evals');
  await window.button('Fix: write the rule').click();
  await window.confirm('Add to plan');
  await window.run();
  await window.expectVerdict('Holds');

  const out = join(user.home, '技能 from the window');
  await window.exportAs('Skills', out);
  expect(readFileSync(join(out, '.mcp.json'), 'utf8')).toContain('shop');

  const traffic = join(writeFiles(user.home, { '流量 two/traces.jsonl': JSON.stringify(CALL) }), '流量 two');
  const imported = await window.page.evaluate(`loopfold.call('importTraffic', ${JSON.stringify([[traffic]])})`);
  expect(JSON.parse(imported)).toMatchObject({ ok: true, value: { added: 1 } });
}
