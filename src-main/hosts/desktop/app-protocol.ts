import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol } from 'electron';

const SCHEME = 'loopfold';
export const APP_ORIGIN = `${SCHEME}://app`;

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // CodeMirror and Radix add style elements. With no source for images or connections, a style can fetch nothing.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** Must run before Electron is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function serveApp(folder: string): void {
  protocol.handle(SCHEME, async (request) => {
    // Parsing resolves every `..`, and the path is never decoded, so it cannot leave the folder.
    const { pathname } = new URL(request.url);
    const type = CONTENT_TYPES[extname(pathname)];
    const body = type && (await readFile(join(folder, pathname)).catch(() => undefined));
    if (!body) return new Response(null, { status: 404 });
    return new Response(new Uint8Array(body), {
      headers: { 'content-type': type, 'content-security-policy': CONTENT_POLICY },
    });
  });
}
