import type { Project } from '../project/types';
import type { ChangeOf, ChangeResult, KeepReason } from './change';
import { findSubagent } from './find-agent';

const REASONS: Record<KeepReason, string> = {
  'context-bloat': 'What it reads would do measured damage in the main context.',
  'parallel-work': 'It does parallel or independent work whose context can be thrown away.',
  'tool-confusion': 'Its tools or instructions are measured to confuse the main loop.',
};

/** Records why a subagent stays. No file changes. */
export function keep(project: Project, change: ChangeOf<'keep'>): ChangeResult {
  const { name, path } = findSubagent(project, change.agent);
  const evidence = change.evidence ? `Evidence: ${change.evidence}` : 'No evidence was recorded.';
  return {
    title: `Keep ${name}`,
    tree: project.tree,
    edits: [],
    boundary: [
      {
        id: 'kept',
        status: 'kept',
        title: `${name} stays a subagent`,
        message: `${REASONS[change.reason]} ${evidence}`,
        evidence: [{ path, text: change.evidence }],
      },
    ],
    successions: [],
    touches: [],
    toolsGained: [],
  };
}
