#!/usr/bin/env node
// Only modules that load after the cache is on are cached, so the command line itself is imported late.
import { enableCompileCache } from 'node:module';
import { version } from '../../../package.json';

enableCompileCache();
if (process.argv.length === 3 && process.argv[2] === '--version') console.log(version);
else await import('./main');
