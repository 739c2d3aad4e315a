import { symlinkSync } from 'node:fs';
import { LoopfoldError, messageOf } from '../../core/problem';

export function makeLink(target: string, file: string): void {
  try {
    symlinkSync(target, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error;
    const nextStep = 'Use a drive that allows links. On Windows, turn on Developer Mode, which links need.';
    throw new LoopfoldError({ code: 'links-refused', message: messageOf(error), file, nextStep });
  }
}
