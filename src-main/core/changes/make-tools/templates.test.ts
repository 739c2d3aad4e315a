import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';

const folder = join(import.meta.dirname, '../../../../resources/templates/mcp-server');

// Core reads no files, and JSON is the one kind of data that both Vite and tsx import. `vitest run -u` rewrites it.
it('bundles the server template as it is on disk', async () => {
  const files = globSync('**', { cwd: folder })
    .sort()
    .map((path) => [path, readFileSync(join(folder, path), 'utf8')]);
  await expect(`${JSON.stringify(Object.fromEntries(files), null, 2)}\n`).toMatchFileSnapshot(`${folder}.json`);
});
