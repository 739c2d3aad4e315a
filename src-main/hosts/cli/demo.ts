import type { Command } from 'commander';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Evaluation, RunView } from '../../api/contract';
import { seconds } from '../../api/format';
import { LoopfoldError } from '../../core/problem';
import { shortToolName } from '../../core/project/tool-names';
import { oneLine, shorten } from '../../core/text';
import type { TraceEvent } from '../../core/trace/events';
import { command, type Host, serverLines } from './host';
import { boundaryLines, figureLines, verdictLines } from './printing';
import { type Line, table } from './terminal';

function describeEvent(event: TraceEvent): [label: string, text: string] {
  if (event.kind === 'model')
    return event.calls.length > 0
      ? ['model', `asks for ${event.calls.map(({ name }) => shortToolName(name)).join(', ')}`]
      : ['reply', event.text];
  if (event.kind === 'tool') return [shortToolName(event.name), event.result];
  return 'name' in event ? [`${event.kind} ${event.name}`, ''] : [event.kind, event.text];
}

function traceLines({ trace }: RunView): Line[] {
  return table(
    trace.events.map((event) => {
      const [label, text] = describeEvent(event);
      return [seconds(event.start), `${event.parent === null ? '' : '  '}${label}`, shorten(oneLine(text), 150)];
    }),
  );
}

/** The story of the sample. Every verdict in it is measured, and a different one ends the demo with an error. */
async function demo(host: Host): Promise<void> {
  const { terminal } = host;
  const home = mkdtempSync(join(tmpdir(), 'loopfold-demo-'));
  // Without the key the scripted model answers, and with a home of its own the user's settings play no part.
  const engine = host.start({
    ...process.env,
    ANTHROPIC_API_KEY: undefined,
    ANTHROPIC_BASE_URL: undefined,
    LOOPFOLD_HOME: home,
  });
  const steps: object[] = [];
  const heading = (text: string): void => terminal.narrate('', [['bold', text]]);

  async function check(expected: Evaluation['verdict']): Promise<Evaluation> {
    const { evaluation, newRuns, variant } = await engine.run({ mode: 'check' });
    const { verdict, headline, before, after } = evaluation;
    steps.push({ variant, verdict, headline, runs: newRuns, before, after });
    terminal.narrate(...verdictLines(evaluation), ...figureLines(evaluation));
    if (verdict === expected) return evaluation;
    throw new LoopfoldError({
      code: 'demo-diverged',
      message: `The check of ${variant} was ${verdict}, not ${expected}.`,
      nextStep: 'Report it as a bug, with this output.',
    });
  }

  const { dir, source, taskCount } = await engine.openSample();
  const servers = await engine.listServers();
  await engine.trustServers(servers.map((server) => ({ ...server, trusted: true })));
  terminal.narrate(
    `A copy of the sample, with ${taskCount} tasks, on the scripted demo model. Its own MCP servers start:`,
    ...serverLines(servers),
  );

  heading('1. Merge orders and shipping');
  await engine.addChange({ kind: 'merge', agents: ['orders', 'shipping'] });
  await check('holds');

  heading('2. Fold returns into the main loop');
  const { boundary } = await engine.addChange({ kind: 'fold', agent: 'returns' });
  terminal.narrate(
    'Before any run, the boundary report warns:',
    ...boundaryLines(boundary.filter(({ status }) => status === 'lost')),
  );
  const { tasks, fix } = await check('worse');

  const [fallen] = tasks;
  const passing = fallen?.before?.runs.find(({ passed }) => passed);
  heading(`3. Why ${fallen?.id} fell`);
  if (passing) terminal.narrate('Before:', ...traceLines(await engine.getRun(passing.id)));
  if (fallen?.failure)
    terminal.narrate(
      'After:',
      ...traceLines(await engine.getRun(fallen.failure.runId)),
      `Expected ${fallen.failure.expected}.`,
    );

  heading('4. Write the rule down');
  if (fix) {
    await engine.writeRule(fix.variant, fix.lineId);
    terminal.narrate(`Added to ${fix.path}:`, `  ${fix.text}`);
  }
  await check('holds');

  heading('5. Export the skill');
  const exported = await engine.exportVariant({ format: 'skills', out: join(home, 'skills') });
  terminal.result({ source, project: dir, steps, export: exported }, () => [
    ...exported.files
      .filter((path) => /SKILL\.md$|\.zip$|\.mcp\.json$/.test(path))
      .map((path) => `  ${join(exported.out, path)}`),
    '',
    `See it all in the window with \`loopfold "${dir}"\`.`,
  ]);
}

export function addDemoCommand(program: Command, host: Host): void {
  command(program, 'demo', 'Play the whole job on a copy of the sample, with no key', 'demo').action(() => demo(host));
}
