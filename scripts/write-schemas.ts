// Run with `npx tsx scripts/write-schemas.ts && npm run format` after changing a format.
import { writeFileSync } from 'atomically';
import { join } from 'node:path';
import { SCHEMAS } from './schemas';

for (const [name, schema] of Object.entries(SCHEMAS))
  writeFileSync(join(import.meta.dirname, `../docs/schemas/${name}.json`), JSON.stringify(schema));
