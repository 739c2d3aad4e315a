import { protocol } from 'electron';
import { readPageFile } from '../page/page-files';

const SCHEME = 'loopfold';
export const APP_ORIGIN = `${SCHEME}://app`;

/** Must run before Electron is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function serveApp(folder: string): void {
  protocol.handle(SCHEME, async (request) => {
    const file = await readPageFile(folder, new URL(request.url));
    return file
      ? new Response(new Uint8Array(file.body), { headers: file.headers })
      : new Response(null, { status: 404 });
  });
}
