import { unique } from '../collections';
import { LoopfoldError } from '../problem';
import { oneLine, shorten } from '../text';
import type { RunState } from './run-state';

const TIMEOUT_SECONDS = 30;
const LONGEST_OUTPUT = 20_000;

function extracted({ setup }: RunState, prompt: string): string[] {
  return Object.entries(setup.settings.firstStep.extract).flatMap(([name, pattern]) => {
    const values = unique(setup.world.matchAll(pattern, prompt));
    return values.length > 0 ? `${name}: ${values.join(', ')}` : [];
  });
}

/** What plain code makes of the first message, for the model to read after it. Empty where it finds nothing. */
export async function firstStep(run: RunState, prompt: string): Promise<string> {
  const { settings, world, scene } = run.setup;
  const { extract, command } = settings.firstStep;
  if (!command && Object.keys(extract).length === 0) return '';
  const event = run.begin({
    kind: 'hook',
    parent: null,
    hook: 'FirstStep',
    command: command ?? `extract ${Object.keys(extract).join(', ')}`,
    outcome: 'passed',
    text: '',
  });
  const lines = extracted(run, prompt);
  if (command) {
    const { exitCode, stdout, stderr } = await world.runHook(
      { command, timeoutSeconds: TIMEOUT_SECONDS },
      { prompt, customer: scene.customer, time: scene.time },
    );
    if (exitCode !== 0)
      throw new LoopfoldError({
        code: 'first-step-failed',
        message:
          `The first step failed${exitCode === null ? '' : ` with exit code ${exitCode}`}. ${shorten(oneLine(stderr), 300)}`.trim(),
        nextStep: `Run \`${command}\` with {"prompt": "…"} on its standard input, and mend what it reports.`,
      });
    lines.push(shorten(stdout.trim(), LONGEST_OUTPUT));
  }
  run.end(event, { text: lines.join('\n').trim() });
  return event.text && `\n\n<first-step>\n${event.text}\n</first-step>`;
}
