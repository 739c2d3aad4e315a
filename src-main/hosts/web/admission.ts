import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

/** Any port, since an SSH tunnel may listen on another than the one served. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/** The Host check stops a name that was pointed at this machine. The Origin check stops other sites' pages. */
export function isOwnSite({ host = '', origin }: IncomingHttpHeaders): boolean {
  return LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host}`);
}

/** A header and not a cookie, which a browser would also send to every other port of this machine. */
export function hasToken({ authorization = '' }: IncomingHttpHeaders, token: string): boolean {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(hash(authorization), hash(`Bearer ${token}`));
}
