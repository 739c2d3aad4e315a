import { unknownNames } from '../../core/evals/unknown-names';
import { LoopfoldError } from '../../core/problem';
import { listNames } from '../../core/text';
import { type Job, variantsOf } from './job';

/**
 * A misspelt name in a `forbidden_` check would pass for ever, so it stops the job before anything is paid for.
 * Any other unknown name may guard against something that is yet to be added, and gets a notice.
 */
export function vetCheckNames(job: Job): string[] {
  const { board } = job;
  const variants = variantsOf(job);
  const serverTools = variants.flatMap((variant) =>
    [...board.mcpTools(variant).values()].flatMap((tools) => tools?.map(({ name }) => name) ?? []),
  );
  const unknown = unknownNames(board.tasks, variants, board.runner === 'command' ? null : serverTools);
  const slip = unknown.find(({ meant }) => meant !== undefined);
  if (slip)
    throw new LoopfoldError({
      code: 'misspelt-name',
      message: `The task "${slip.task.id}" has "${slip.name}" in ${slip.key}. Nothing has that name, so the check could never fail.`,
      nextStep: `Write "${slip.meant}", or remove the name.`,
    });
  const names = listNames(
    unknown.map(({ name }) => name),
    5,
  );
  return unknown.length > 0
    ? [`Tasks forbid ${names}, which the project does not have. Those checks cannot fail.`]
    : [];
}
