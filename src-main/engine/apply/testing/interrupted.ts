// Applies or undoes in a process of its own, which sends itself a signal just before its Nth write.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { applyToFolder, undoLastApply } from '../apply';

const { dir, edits, companions, stopAt, signal } = JSON.parse(process.argv[2]!);
let writes = 0;
for (const name of ['writeFileSync', 'renameSync', 'rmSync', 'rmdirSync', 'mkdirSync', 'symlinkSync'] as const) {
  const original = fs[name] as (...args: unknown[]) => unknown;
  Object.assign(fs, {
    [name]: (...args: unknown[]) => {
      if (++writes === stopAt) {
        fs.writeSync(1, 'stopping');
        process.kill(process.pid, signal);
      }
      return original(...args);
    },
  });
}
syncBuiltinESMExports();

if (edits) applyToFolder(dir, edits, { companions, memo: 'child' });
else undoLastApply(dir, companions);
