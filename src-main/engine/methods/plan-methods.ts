import type { Api, ChangePreview } from '../../api/contract';
import { findSubagent } from '../../core/changes/find-agent';
import { findOperations } from '../../core/changes/make-tools/operations';
import { LoopfoldError } from '../../core/problem';
import { CODE_FILE } from '../../core/project/code/source-file';
import { DATA_FILE } from '../../core/project/manifest-values';
import { fileAt } from '../../core/project/origin';
import { isPrivatePath } from '../../core/project/private-paths';
import { joinPath } from '../../core/project/tree';
import { estimatePolish, polish } from '../models/assistance';
import { describeProject, inventoryOf } from '../views/project-view';
import { describeVariant } from '../views/variant-view';
import type { PlanEditor } from '../workspace/plan-editor';
import { masked } from './masked';
import { type MethodContext, viewWithFigures } from './open-project';

type PlanMethods = Pick<
  Api,
  | 'getProject'
  | 'getVariant'
  | 'inspect'
  | 'listFiles'
  | 'readFile'
  | 'previewChange'
  | 'addChange'
  | 'writeRule'
  | 'removeChange'
  | 'moveChange'
  | 'acceptChange'
  | 'undoPlan'
  | 'redoPlan'
  | 'findApiOperations'
  | 'estimatePolish'
  | 'polish'
>;

export function planMethods({ current, refreshed, events }: MethodContext): PlanMethods {
  function alterPlan<Result>(alter: (editor: PlanEditor) => Result): Result {
    const result = alter(refreshed().editor);
    events.changed();
    return result;
  }

  /** A follow-up's texts come back as an edit, so they stay whole. */
  function shown({ followUp, change, ...preview }: ChangePreview): ChangePreview {
    return { ...masked(current().workspace, preview), followUp, change };
  }

  function readFile(variant: string | undefined, path: string): string {
    const file = isPrivatePath(path)
      ? undefined
      : fileAt(current().workspace.variant(variant).project.tree, joinPath(path));
    if (file?.text !== undefined) return file.text;
    const message = file ? `This file cannot be shown: ${file.unreadable}.` : 'This variant has no such file.';
    throw new LoopfoldError({ code: 'no-such-file', message, file: path, nextStep: 'Choose another file.' });
  }

  function promptFile(path: string): string {
    if (!CODE_FILE.test(path) && !DATA_FILE.test(path)) return readFile(undefined, path);
    throw new LoopfoldError({
      code: 'not-a-prompt',
      file: path,
      message: 'Polish rewrites a whole prompt file, and this file holds code or data.',
      nextStep: 'Fold the agent, then polish its skill.',
    });
  }

  return {
    async getProject() {
      const { workspace, editor, refreshProblem } = current();
      return viewWithFigures(workspace, workspace.newest, (standings, problems) =>
        describeProject(standings, editor, [...problems, ...(refreshProblem ? [refreshProblem] : [])]),
      );
    },
    async getVariant(id) {
      const { workspace } = current();
      const variant = workspace.variant(id);
      const { followUp, ...view } = viewWithFigures(workspace, workspace.newest, (standings) =>
        describeVariant(standings, variant),
      );
      return { ...masked(workspace, view), followUp };
    },
    inspect: async (variant) => inventoryOf(current().workspace.variant(variant).project),
    listFiles: async (variant) =>
      [...current().workspace.variant(variant).project.tree.files.keys()].filter((path) => !isPrivatePath(path)).sort(),
    readFile: async (variant, path) => readFile(variant, path),
    previewChange: async (request) => shown(current().editor.preview(request)),
    addChange: async (request) => shown(alterPlan((editor) => editor.add(request))),
    writeRule: async (variant, lineId, text) => shown(alterPlan((editor) => editor.writeRule(variant, lineId, text))),
    removeChange: async (variant) => alterPlan((editor) => editor.remove(variant)),
    moveChange: async (variant, position) => alterPlan((editor) => editor.move(variant, position)),
    acceptChange: async (variant, accepted) => alterPlan((editor) => editor.accept(variant, accepted)),
    undoPlan: async () => alterPlan((editor) => editor.undo()),
    redoPlan: async () => alterPlan((editor) => editor.redo()),
    async findApiOperations(agent) {
      const { workspace } = current();
      const { project } = workspace.newest;
      return masked(
        workspace,
        findOperations(project, findSubagent(project, agent)).map(({ id, method, url, source }) => ({
          id,
          method,
          url,
          source,
        })),
      );
    },
    estimatePolish: async (path) => estimatePolish(current().workspace, promptFile(path)),
    polish: async (path) => polish(refreshed().workspace, path, promptFile(path)).finally(() => events.changed()),
  };
}
