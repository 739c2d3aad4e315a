import type { ChatEstimate, ChatOptions } from '../../api/contract';
import type { Variant } from '../../core/changes/plan';
import { LoopfoldError } from '../../core/problem';
import { turnCost } from '../evals/estimate';
import { Scoreboard } from '../evals/scoreboard';
import { requireKey } from '../models/endpoint';
import { refuseUntrusted, trustOf } from '../tools/trust';
import type { Workspace } from '../workspace/workspace';

/** A conversation with every choice made. */
export interface ChatPlan {
  board: Scoreboard;
  variant: Variant;
  estimate: ChatEstimate;
}

/** Starts nothing. */
export function planChat(workspace: Workspace, options: ChatOptions): ChatPlan {
  const variant = workspace.variant(options.variant);
  if (variant.problem) throw new LoopfoldError(variant.problem);
  // The suite tells the board which files hold the tasks' answers, so that the model cannot read them.
  const board = new Scoreboard(workspace, workspace.taskFiles.suite(variant.project), { model: options.model });
  const { demo } = board.endpoint;
  if (!demo) requireKey(board.endpoint);
  const caps = [options.maxCostUsd, options.maxTokens].filter((cap) => cap !== undefined);
  if (!caps.every((cap) => Number.isFinite(cap) && cap >= 0))
    throw new LoopfoldError({
      code: 'bad-cap',
      message: 'The cap is not a number.',
      nextStep: 'Give an amount, such as 2.50.',
    });
  return {
    board,
    variant,
    estimate: {
      source: board.sourceOf(variant),
      costUsd: turnCost(board, variant),
      maxCostUsd: options.maxCostUsd ?? (demo ? Number.MAX_SAFE_INTEGER : workspace.user.view().maxCostUsd),
      maxTokens: options.maxTokens ?? null,
      untrusted: trustOf(workspace, [variant], { tasks: [] }).filter(({ trusted }) => !trusted),
    },
  };
}

export function refuseUnsafe({ board, variant, estimate: { source, costUsd, maxTokens } }: ChatPlan): void {
  refuseUntrusted(trustOf(board.workspace, [variant], { tasks: [] }));
  if (source.demo || costUsd !== null || maxTokens !== null) return;
  throw new LoopfoldError({
    code: 'no-price',
    message: 'A model of this variant has no known price, so a cap in dollars cannot hold.',
    nextStep: 'Set a cap in tokens with --max-tokens, or give the model a price in Settings.',
  });
}
