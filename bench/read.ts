import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { median, writeLargeProject } from './read/large-project';

const CLI = join(import.meta.dirname, '../out/main/cli.js');
const SIZES = [1, 500, 1000, 2500, 5000];
const REPEATS = 3;

/** Times the built command from start to exit, suggestions included. */
export async function benchRead(): Promise<void> {
  console.log('| Agents | `inspect --json`, ms | Beyond start-up, ms per agent | Edges |\n| --- | --- | --- | --- |');
  let startUpMs = 0;
  for (const size of SIZES) {
    const dir = writeLargeProject(size);
    const options = {
      env: { ...process.env, LOOPFOLD_HOME: join(dir, '.loopfold') },
      maxBuffer: 2 ** 28,
      encoding: 'utf8',
    } as const;
    let output = '';
    const times = Array.from({ length: REPEATS }, () => {
      const start = performance.now();
      output = execFileSync(process.execPath, [CLI, 'inspect', dir, '--json'], options);
      return performance.now() - start;
    });
    rmSync(dir, { recursive: true });
    startUpMs ||= median(times);
    const { edges } = JSON.parse(output) as { edges: unknown[] };
    console.log(
      `| ${size} | ${median(times).toFixed(0)} | ${((median(times) - startUpMs) / size).toFixed(2)} | ${edges.length} |`,
    );
  }
}
