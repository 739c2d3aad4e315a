import type { CanvasApi } from '../../api/canvas-contract';
import { describeDrop } from '../views/drop-preview';
import { describeNodeRuns } from '../views/variant-view';
import { masked } from './masked';
import { type MethodContext, viewWithFigures } from './open-project';

export function canvasMethods({ current }: MethodContext): CanvasApi {
  return {
    async previewDrop(change) {
      const { workspace } = current();
      return masked(
        workspace,
        viewWithFigures(workspace, workspace.newest, ({ board }) => describeDrop(board, change)),
      );
    },
    async getNodeRuns(id, node) {
      const { workspace } = current();
      const variant = workspace.variant(id);
      return viewWithFigures(workspace, workspace.newest, (standings) => describeNodeRuns(standings, variant, node));
    },
  };
}
