import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { MODEL, startMock } from './mock';

export const CONCURRENCY = 32;
const CLI = resolve(import.meta.dirname, '../../out/main/cli.js');
const REPORT_USAGE = `process.on('exit', () => require('node:fs').writeFileSync(__dirname + '/usage.json', JSON.stringify(process.resourceUsage())));`;

export interface Work {
  runs: number;
  delayMs: number;
}

export interface Measured {
  wallS: number;
  cpuS: number;
  peakMib: number;
}

/** Writes its tasks into a folder, and gives the Node and the arguments that run them. Each task is distinct. */
export type Tool = (dir: string, prompts: string[], url: string) => string[];

export const loopfold: Tool = (dir, prompts) => {
  const tasks = prompts.map((turns, index) => ({ id: `t${index}`, turns, checks: { answer_contains: 'hello' } }));
  mkdirSync(join(dir, '.loopfold'));
  writeFileSync(join(dir, 'CLAUDE.md'), 'Greet people.\n');
  writeFileSync(join(dir, '.loopfold/tasks.yaml'), stringify({ version: 1, tasks }));
  return [
    process.execPath,
    CLI,
    'eval',
    dir,
    ...`--yes --repeats 1 --max-cost 1000 --model ${MODEL} --concurrency ${CONCURRENCY}`.split(' '),
  ];
};

export function promptfoo(program: string): Tool {
  return (dir, prompts, url) => {
    const config = {
      prompts: ['{{prompt}}'],
      providers: [{ id: `anthropic:messages:${MODEL}`, config: { apiBaseUrl: url } }],
      tests: prompts.map((prompt) => ({ vars: { prompt }, assert: [{ type: 'icontains', value: 'hello' }] })),
    };
    writeFileSync(join(dir, 'promptfooconfig.yaml'), stringify(config));
    return [
      process.execPath,
      program,
      ...`eval --no-cache --no-table --no-progress-bar --max-concurrency ${CONCURRENCY}`.split(' '),
    ];
  };
}

/** From the start of the process to its end, with a home folder and a store that are new. */
export async function measure(tool: Tool, { runs, delayMs }: Work): Promise<Measured> {
  const home = mkdtempSync(join(tmpdir(), 'loopfold-bench-'));
  const mock = await startMock(delayMs);
  try {
    const dir = join(home, 'project');
    mkdirSync(dir);
    writeFileSync(join(home, 'usage.cjs'), REPORT_USAGE);
    const [node = '', ...args] = tool(
      dir,
      Array.from({ length: runs }, (_, index) => `Greet customer ${index}`),
      mock.url,
    );
    const env = {
      PATH: process.env.PATH,
      HOME: home,
      ANTHROPIC_API_KEY: 'bench',
      ANTHROPIC_BASE_URL: mock.url,
      PROMPTFOO_DISABLE_TELEMETRY: '1',
      PROMPTFOO_DISABLE_UPDATE: '1',
    };
    const began = performance.now();
    const child = spawn(node, ['--require', join(home, 'usage.cjs'), ...args], { cwd: dir, env });
    const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    const wallS = (performance.now() - began) / 1000;
    if (code !== 0 || mock.calls() !== runs)
      throw new Error(
        `${args[0]} made ${mock.calls()} of ${runs} calls and ended with ${code}:\n${(output + errors).slice(-2000)}`,
      );
    const usage = JSON.parse(readFileSync(join(home, 'usage.json'), 'utf8')) as NodeJS.ResourceUsage;
    return { wallS, cpuS: (usage.userCPUTime + usage.systemCPUTime) / 1e6, peakMib: usage.maxRSS / 1024 };
  } finally {
    mock.close();
    rmSync(home, { recursive: true, force: true });
  }
}
