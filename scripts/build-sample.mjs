// Bundles each of the sample's MCP servers into one file, so that a copy of the sample needs nothing but Node.
// Usage: node scripts/build-sample.mjs [OUTPUT_FOLDER]
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const servers = fileURLToPath(new URL('../resources/samples/support-desk/servers', import.meta.url));
const outDir = resolve(process.argv[2] ?? join(servers, 'build'));

// One build a server, or the two would share a chunk.
for (const name of ['shop', 'devices']) {
  await build({
    configFile: false,
    root: servers,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: {
      ssr: `${name}.ts`,
      target: 'node26',
      minify: true,
      license: { fileName: `${name}.LICENSES.md` },
      outDir,
      emptyOutDir: false,
      rolldownOptions: { output: { entryFileNames: '[name].mjs', codeSplitting: false } },
    },
  });
}
