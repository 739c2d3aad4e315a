import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, runAgent } from './loop.ts';
import { Servers } from './servers.ts';

const request = process.argv.slice(2).join(' ').trim();
const config = JSON.parse(readFileSync(join(import.meta.dirname, 'agent.json'), 'utf8')) as Config;
const servers = new Servers(config.servers);

try {
  if (request === '') throw new Error('Give a request: npm start -- "Your request"');
  console.log(await runAgent({ config, servers, agent: config.main, depth: 0 }, request));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  await servers.close();
}
