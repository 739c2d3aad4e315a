import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: {
      // The command line shares this build, and runs on the oldest supported Node.
      target: 'node20.19',
      // Bundled libraries start faster than a tree of small modules. Those with programs of their own stay outside.
      externalizeDeps: false,
      rollupOptions: {
        input: { desktop: 'src-main/hosts/desktop/main.ts', cli: 'src-main/hosts/cli/main.ts' },
        external: ['libsql', '@anthropic-ai/sandbox-runtime', '@anthropic-ai/claude-agent-sdk'],
      },
    },
  },
  preload: {
    build: {
      externalizeDeps: false,
      // A sandboxed preload must be CommonJS.
      rollupOptions: { input: 'src-main/hosts/desktop/preload.ts', output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [react()],
    build: { minify: true, rollupOptions: { input: 'src-renderer/index.html' } },
  },
});
