/** The one shape of a failure, in the window, on the command line and across processes. */
export interface Problem {
  code: string;
  message: string;
  file?: string;
  line?: number;
  nextStep: string;
}

export class LoopfoldError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const FILE_SYSTEM_ADVICE: Record<string, string> = {
  EACCES: 'Check the permissions of that path, then try again.',
  EPERM: 'Check the permissions of that path, then try again.',
  EROFS: 'Copy the project to a writable folder, then try again.',
  ENOSPC: 'Free some disk space, then try again.',
  ENOENT: 'Check the path, then try again.',
  EISDIR: 'Give the path of a file, not a folder.',
  ENOTDIR: 'A file is in the way of that folder. Choose another path.',
  EEXIST: 'Something else has that name. Choose another path.',
};

export function toProblem(error: unknown): Problem {
  if (error instanceof LoopfoldError) return error.problem;
  const { code = '', path } = (error ?? {}) as { code?: string; path?: string };
  const advice = FILE_SYSTEM_ADVICE[code];
  if (advice) return { code: 'file-system', message: messageOf(error), file: path, nextStep: advice };
  return { code: 'unexpected', message: messageOf(error), nextStep: 'Try again. If it repeats, report it as a bug.' };
}
