import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangeRequest } from '../src-main/api/contract';
import { createEngine } from '../src-main/engine/engine';
import { agentName, median, writeLargeProject } from './read/large-project';

const AGENTS = 500;
const REPEATS = 15;

const CHANGES: Record<string, (index: number) => ChangeRequest> = {
  fold: (index) => ({ kind: 'fold', agent: agentName(index) }),
  merge: (index) => ({ kind: 'merge', agents: [agentName(index), agentName(index + 1)] }),
  'as-tool': (index) => ({ kind: 'as-tool', agent: agentName(index) }),
  edit: (index) => ({ kind: 'edit', files: [{ path: `.claude/agents/${agentName(index)}.md`, text: 'Gone.\n' }] }),
};

/** Times a change with its edits and boundary report on an open project, each time on another agent. */
export async function benchChange(): Promise<void> {
  const dir = writeLargeProject(AGENTS);
  const engine = createEngine({
    events: { changed: () => {}, progress: () => {}, activity: () => {} },
    env: { LOOPFOLD_HOME: join(dir, '.loopfold') },
    resourcesDir: join(import.meta.dirname, '../resources'),
  });
  await engine.loadProject(dir);
  await engine.inspect();
  console.log(`| Change on ${AGENTS} agents | Median, ms | Slowest, ms | Median CPU, ms |\n| --- | --- | --- | --- |`);
  for (const [name, requestFor] of Object.entries(CHANGES)) {
    const [wall, cpu]: [number[], number[]] = [[], []];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      const [start, usage] = [performance.now(), process.cpuUsage()];
      await engine.previewChange(requestFor(repeat * 31));
      const { user, system } = process.cpuUsage(usage);
      wall.push(performance.now() - start);
      cpu.push((user + system) / 1000);
    }
    console.log(
      `| ${[name, ...[median(wall), Math.max(...wall), median(cpu)].map((ms) => ms.toFixed(0))].join(' | ')} |`,
    );
  }
  await engine.close();
  rmSync(dir, { recursive: true });
}
