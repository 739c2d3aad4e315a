import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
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

/** A corporate proxy on loopback, which leads only to `ELSEWHERE`. It forwards plain HTTP, and tunnels the rest. */
export async function startForwardProxy({ refuses = false } = {}) {
  const [carried, sockets] = [[], []];
  const note = (target, { headers }) => carried.push({ target, credentials: headers['proxy-authorization'] });
  const server = createServer((request, response) => {
    const { host, port, pathname, search } = new URL(request.url);
    note(host, request);
    const { method, headers } = request;
    const onward = send({ host: ELSEWHERE, port, path: pathname + search, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  }).on('connect', (request, socket) => {
    note(request.url, request);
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
    server.close().closeAllConnections();
  };
  return { carried, address: `127.0.0.1:${server.address().port}`, close };
}
