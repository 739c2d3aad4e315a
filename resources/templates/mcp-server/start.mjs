// Runs the TypeScript as it is, so that an edit to the policy needs no build.
const loader = await import('tsx/esm/api').catch(() => {
  console.error('This server is not installed yet. Run `npm install` in its folder.');
  process.exit(1);
});
loader.register({ tsconfig: false });
await import('./src/server.ts');
