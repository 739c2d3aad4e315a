import type { ActionPreview, LibraryAction, LibraryApi } from '../../api/contract';
import type { Variant } from '../../core/changes/plan';
import { checkedAction, planAction } from '../../core/library/actions/plan-action';
import { PROPOSAL_SYSTEM, type ProposalRequest, proposalRequest } from '../../core/library/proposals';
import { Scoreboard } from '../evals/scoreboard';
import { describeLibrary } from '../library/library-view';
import type { Question } from '../models/ask-once';
import { ask, estimate, questionFor } from '../models/assistance';
import type { Workspace } from '../workspace/workspace';
import { masked } from './masked';
import type { MethodContext, OpenProject } from './open-project';
import { withPool } from './run-methods';

function edited({ workspace, editor }: OpenProject, action: LibraryAction, step: 'preview' | 'add'): ActionPreview {
  const { notes, ...texts } = planAction(workspace.newest.project, action);
  return masked(workspace, { ...editor[step]({ kind: 'edit', ...texts }), notes });
}

function proposal(workspace: Workspace, action: LibraryAction): ProposalRequest & { question: Question } {
  const request = proposalRequest(workspace.newest.project, checkedAction(action));
  return { ...request, question: questionFor(workspace, PROPOSAL_SYSTEM, request.prompt, request.expectedTokens) };
}

async function recordListings(workspace: Workspace, variant: Variant, signal: AbortSignal): Promise<void> {
  const board = new Scoreboard(workspace, workspace.taskFiles.suite(variant.project));
  await withPool(workspace, signal, async (pool) => {
    for (const { server, tools } of await pool.start(variant))
      workspace.store.saveListing(board.serverKey(variant, server), tools);
  });
}

export function libraryMethods({ current, refreshed, events }: MethodContext): LibraryApi {
  return {
    async getLibrary(id) {
      const { workspace } = current();
      return masked(workspace, describeLibrary(workspace, workspace.variant(id)));
    },
    async listTools(id) {
      const { workspace, closers } = refreshed();
      const controller = new AbortController();
      const listing = recordListings(workspace, workspace.variant(id), controller.signal);
      const close = (): Promise<void> => {
        controller.abort();
        return listing.catch(() => {});
      };
      closers.add(close);
      await listing.finally(() => closers.delete(close));
      events.changed();
    },
    previewLibraryAction: async (action) => edited(current(), action, 'preview'),
    async takeLibraryAction(action) {
      const preview = edited(refreshed(), action, 'add');
      events.changed();
      return preview;
    },
    async estimateLibraryText(action) {
      const { workspace } = current();
      return estimate(workspace, proposal(workspace, action).question);
    },
    async proposeLibraryText(action) {
      const { workspace } = refreshed();
      const { question, read } = proposal(workspace, action);
      const { text, costUsd } = await ask(workspace, question).finally(() => events.changed());
      return { action: read(text), costUsd };
    },
  };
}
