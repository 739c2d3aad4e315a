import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // CodeMirror and Radix add style elements. With no outside source allowed, a style can fetch nothing.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data:",
  "connect-src 'self'",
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

/** One file of the built page, for the window or a browser. */
export async function readPageFile(
  folder: string,
  { pathname }: URL,
): Promise<{ body: Buffer; headers: Record<string, string> } | undefined> {
  // Parsing the URL resolved every `..`, and the path is never decoded, so it cannot leave the folder.
  const path = pathname === '/' ? 'index.html' : pathname;
  const type = CONTENT_TYPES[extname(path)];
  const body = type && (await readFile(join(folder, path)).catch(() => undefined));
  if (!body) return undefined;
  return {
    body,
    headers: { 'content-type': type, 'content-security-policy': CONTENT_POLICY, 'x-content-type-options': 'nosniff' },
  };
}
