// `npm run bench` runs every benchmark, and `npm run bench -- read verdict` those that are named.
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';

const known = readdirSync(import.meta.dirname).flatMap((file) => /^(?!all\.)(\w+)\.ts$/.exec(file)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = names.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from: ${known.join(', ')}.`);

console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
);
for (const name of names) {
  const module = (await import(`./${name}.ts`)) as Record<string, () => Promise<void>>;
  console.log(`\n## ${name}\n`);
  for (const [exported, run] of Object.entries(module)) if (exported.startsWith('bench')) await run();
}
