import { JUDGE_SYSTEM, judgePrompt, parseJudgment } from '../../core/evals/judge-prompt';
import type { Task } from '../../core/evals/task';
import type { RunSummary } from '../../core/trace/summary';
import { digest } from '../digest';
import { CallFailed } from '../models/api-errors';
import { askOnce } from '../models/ask-once';
import { withoutKey } from '../models/endpoint';
import type { ModelClient } from '../models/model-client';
import type { Scoreboard } from './scoreboard';

const ATTEMPTS = 2;

/** Asks the judge about each rubric that has no stored judgment for this run. Both sides get the same model. */
export async function judgeRun(
  board: Scoreboard,
  client: ModelClient,
  model: string,
  task: Task,
  run: { id: number; summary: RunSummary },
): Promise<void> {
  const { store } = board.workspace;
  for (const rubric of run.summary.stop ? [] : (task.checks.judge ?? [])) {
    for (let attempt = 1; !store.judgment(run.id, digest(rubric)); attempt++) {
      if (attempt > ATTEMPTS) throw new CallFailed('The judge did not answer with a JSON verdict.');
      const reply = await askOnce(client, {
        model,
        system: JUDGE_SYSTEM,
        prompt: judgePrompt(rubric, task, run.summary),
        maxTokens: 2048,
      });
      const judgment = parseJudgment(withoutKey(reply.text, board.endpoint));
      if (judgment) store.addJudgment(run.id, digest(rubric), judgment);
    }
  }
}
