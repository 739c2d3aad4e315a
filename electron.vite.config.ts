import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { parse, resolve } from 'node:path';
import type { Plugin } from 'vite';
import { dependencies, peerDependencies } from './package.json';

/** Each build lists the libraries bundled into it, with their licences. */
const license = { fileName: 'LICENSES.md' };

/** A worker is built apart and lands in the same folder, so its list needs a name of its own. */
const workerLicences: Plugin = {
  name: 'worker-licences',
  config({ build }) {
    const input = build?.rolldownOptions?.input;
    if (typeof input === 'string') return { build: { license: { fileName: `${parse(input).name}.LICENSES.md` } } };
  },
};

export default defineConfig({
  main: {
    plugins: [workerLicences],
    // This is yaml's ES module build. Its CommonJS one is slower to load, and reads process.env for every token.
    resolve: { alias: [{ find: /^yaml$/, replacement: resolve('node_modules/yaml/browser/index.js') }] },
    build: {
      // The window shares this build with the command line, and Electron 41 carries Node 24.
      target: 'node24',
      license,
      // Bundled libraries start faster than a tree of small modules. Only those with programs of their own are
      // dependencies, and stay outside.
      externalizeDeps: false,
      rollupOptions: {
        input: { desktop: 'src-main/hosts/desktop/main.ts', cli: 'src-main/hosts/cli/start.ts' },
        external: Object.keys({ ...dependencies, ...peerDependencies }),
        output: {
          // In one flat folder, every module is the same distance from the package's root.
          chunkFileNames: '[name]-[hash].js',
          // Most of a cold start is parsing, which is quickest on short, ASCII text. Names stay, for stack traces.
          minify: { compress: false, mangle: false, codegen: { removeWhitespace: true, asciiOnly: true } },
          comments: { legal: true, annotation: false, jsdoc: false },
        },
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
    build: {
      minify: true,
      license,
      // The usual limit is for pages that cross a network. This one is read from disk.
      chunkSizeWarningLimit: 2000,
      rollupOptions: {
        input: 'src-renderer/index.html',
        onLog(level, log, report) {
          // "use client" and "use no memo" speak to React's server and compiler, and neither is used here.
          const isReactDirective = log.code === 'MODULE_LEVEL_DIRECTIVE' && /"use (client|no memo)"/.test(log.message);
          if (!isReactDirective) report(level, log);
        },
      },
    },
  },
});
