import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';

/** Still this machine, but not under a name that is exempt from proxies. */
export const ELSEWHERE = '127.0.0.2';

export function canListenElsewhere() {
  const probe = createServer().listen(0, ELSEWHERE);
  return once(probe, 'listening').then(
    () => Boolean(probe.close()),
    () => false,
  );
}

/** A corporate proxy on loopback, whose tunnels lead only to `ELSEWHERE`. */
export async function startForwardProxy({ refuses = false } = {}) {
  const [tunnels, sockets] = [[], []];
  const server = createServer().on('connect', (request, socket) => {
    tunnels.push({ target: request.url, credentials: request.headers['proxy-authorization'] });
    if (refuses) return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    const onward = connect(Number(request.url.split(':')[1]), ELSEWHERE, () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward).pipe(socket);
    });
    sockets.push(...[socket, onward].map((end) => end.on('error', () => {})));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    for (const socket of sockets) socket.destroy();
    server.close();
  };
  return { tunnels, address: `127.0.0.1:${server.address().port}`, close };
}
