import type { TraceApi } from '../../api/trace-contract';
import { parseTask } from '../../core/evals/formats/reading';
import { withTasks } from '../../core/evals/formats/task-edits';
import { refuseRepeatedIds } from '../../core/evals/formats/task-file';
import { PRIVATE_TASKS_PATH } from '../workspace/task-files';
import type { MethodContext } from './open-project';

export function traceMethods({ current, events }: MethodContext): TraceApi {
  return {
    async savePrivateTask(draft) {
      const { taskFiles, newest } = current().workspace;
      const file = PRIVATE_TASKS_PATH;
      const task = parseTask(draft, { file });
      refuseRepeatedIds([...taskFiles.suite(newest.project), { task, file }]);
      taskFiles.rewritePrivate((text) => withTasks(text, [task]));
      events.changed();
    },
  };
}
