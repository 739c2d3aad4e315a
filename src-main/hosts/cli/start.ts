#!/usr/bin/env node
// Only modules that load after the cache is on are cached, so the command line itself is imported late.
import module from 'node:module';

// Node has this from 22.8.
(module as { enableCompileCache?: () => void }).enableCompileCache?.();
await import('./main');
