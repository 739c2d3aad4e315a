import { isAbsolute, sep } from 'node:path';
import { READ_TOOLS } from '../../../core/project/tool-names';
import type { RunCopy } from '../../tools/run-copy';

/** Inside the braces of a glob as well. */
const CLIMBS = /(^|[\\/{,])\.\.([\\/},]|$)|(^|[{,])~|[{,][\\/]/;

/** Whether one of Claude Code's file tools stays in the run's copy. A read may also reach `readable`, which have no links. */
export function isConfined(tool: string, input: Record<string, unknown>, copy: RunCopy, readable: string[]): boolean {
  const isInside = (path: string): boolean => {
    if (CLIMBS.test(path)) return false;
    if (isAbsolute(path) && readable.some((folder) => (path + sep).startsWith(folder + sep)))
      return READ_TOOLS.includes(tool);
    try {
      copy.confine(path);
      return true;
    } catch {
      return false;
    }
  };
  const paths = [input.file_path, input.path, tool === 'Glob' ? input.pattern : undefined];
  return paths.every((path) => typeof path !== 'string' || isInside(path.trim()));
}
