// Node runs the TypeScript as it is, so an edit to the policy needs no build.
await import('@modelcontextprotocol/server').catch(() => {
  console.error('This server is not installed yet. Run `npm install` in its folder.');
  process.exit(1);
});
await import('./src/server.ts');
