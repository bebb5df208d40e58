import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { AUTH_PATH, type Control, describeFault, isDatabaseAway, keepVigil, type Log } from '@steward/control';
import { createApi } from './api.ts';
import { relayReloads } from './dev-pages.ts';
import { isDownload, openDownloads } from './downloads.ts';
import { addressOf, isAllowedHost, isSameOrigin, SECURITY_HEADERS } from './guard.ts';
import { LIVE_PATH, livenessOf } from './health.ts';
import { BODY_BYTES, NO_DATABASE, OUR_FAULT, sendError, sendJson, TOO_LARGE } from './http.ts';
import { METRICS_PATH, openMetrics } from './metrics.ts';
import { openPages } from './pages.ts';
import { readProxies, senderOf } from './proxies.ts';
import { revisionIn } from './revision.ts';
import { serveSessions } from './sessions.ts';
import { openSockets, refuseUpgrade } from './sockets.ts';
import { trackWrites } from './writes.ts';

export { startHealthServer } from './health.ts';

export type ServerOptions = {
  control: Control;
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** The built web app. Without it there is only the API. */
  webDir?: string;
  /** The runner's archive and its install script, as compiled. */
  downloadsDir?: string;
  /** Where Next's dev server listens on loopback. It then serves the pages, in place of `webDir`. */
  devPort?: number;
  log: Log;
  /** More names that the server answers to. The default is `STEWARD_ALLOWED_HOSTS`, split at commas. */
  allowedHosts?: string[];
  /** The proxies whose `X-Forwarded-For` is believed. The default is `STEWARD_TRUSTED_PROXIES`. */
  trustedProxies?: string;
  /** What a scraper must send. The default is `STEWARD_METRICS_TOKEN`. */
  metricsToken?: string;
  /** How often runners are pinged. One that misses two pings is dropped. */
  heartbeatMs?: number;
};

export type Server = {
  /** Where this machine reaches it, with no slash at the end. */
  url: string;
  /** Lets the writes that are under way finish, for a few seconds at most, then ends every stream and socket. */
  stop(): Promise<void>;
};

const UNKNOWN_HOST =
  'Steward does not answer to this host name. Add it to STEWARD_ALLOWED_HOSTS and start Steward again.';
const OTHER_ORIGIN = 'This request came from a page on another site. Open Steward at its own address and try again.';

/**
 * Serves the web app, the API, sign-in and the runners' link on one port. When it cannot listen it rejects with Node's
 * own error, whose `code` is `EADDRINUSE` for a busy port.
 */
export async function startServer({ control, host, port, webDir, log, ...options }: ServerOptions): Promise<Server> {
  const named = options.allowedHosts ?? process.env.STEWARD_ALLOWED_HOSTS?.split(',').map((name) => name.trim()) ?? [];
  const allowed = control.publicUrl ? [...named, new URL(control.publicUrl).hostname] : named;
  const proxies = readProxies(options.trustedProxies ?? process.env.STEWARD_TRUSTED_PROXIES);
  const metrics = await openMetrics(control, options.metricsToken ?? process.env.STEWARD_METRICS_TOKEN);
  const downloads = openDownloads(control, options.downloadsDir);
  control.runnerArchive = downloads.sha256;
  const server = createServer().listen(port, host);
  await once(server, 'listening');
  const serveApi = createApi(control, log);
  const sockets = openSockets(control, options.heartbeatMs);
  const revision = webDir ? revisionIn(join(webDir, '../..')) : null;
  const pages = openPages(control, webDir, options.devPort);
  const serveLiveness = livenessOf(control);
  const writesDone = trackWrites(server);
  const stopping = new AbortController();

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers, method } = request;
    response.setHeaders(SECURITY_HEADERS);
    // A load balancer or a scraper asks under whatever name it knows the server by.
    if (request.url?.split('?')[0] === LIVE_PATH) return serveLiveness(response);
    if (request.url?.split('?')[0] === METRICS_PATH) return metrics.serve(request, response);
    metrics.observe(request, response);
    if (!isAllowedHost(headers.host, host, allowed)) return sendError(response, 403, UNKNOWN_HOST);
    if (method !== 'GET' && method !== 'HEAD' && !isSameOrigin(headers)) return sendError(response, 403, OTHER_ORIGIN);
    if (Number(headers['content-length']) > BODY_BYTES) return sendError(response, 413, TOO_LARGE);
    const url = request.url?.startsWith('/') ? URL.parse(`http://steward${request.url}`) : null;
    if (!url) return sendError(response, 400, 'The address is not valid. Check it and try again.');

    if (url.pathname === '/healthz') {
      if (control.links.size > 0) return sendJson(response, 200, { ok: true, revision: await revision });
      return sendError(response, 503, 'No runner is connected. Wait a moment, or see Steward’s log.');
    }
    if (isDownload(url.pathname)) return downloads.serve(url.pathname, request, response);
    const sender = senderOf(request, proxies);
    if (url.pathname.startsWith(`${AUTH_PATH}/`)) return serveSessions(control, sender, url, request, response);
    if (url.pathname.startsWith('/api/')) return serveApi(sender, url, request, response);
    return (await pages).serve(url, request, response);
  }

  server.on('request', (request, response) =>
    route(request, response).catch((error: unknown) => {
      if (request.socket.destroyed) return;
      log.error(describeFault(error), 'A request failed');
      if (response.headersSent) response.destroy();
      else if (isDatabaseAway(error)) sendError(response, 503, NO_DATABASE);
      else sendError(response, 500, OUR_FAULT);
    }),
  );

  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const { headers } = request;
    if (!isAllowedHost(headers.host, host, allowed) || !isSameOrigin(headers)) return refuseUpgrade(socket, 403);
    if (options.devPort && relayReloads(options.devPort, request, socket, head, stopping.signal)) return;
    sockets.accept(request, socket, head).catch((error: unknown) => {
      log.error(describeFault(error), 'A socket could not be let in');
      refuseUpgrade(socket, isDatabaseAway(error) ? 503 : 500);
    });
  });

  async function stopListening(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    await writesDone();
    server.closeAllConnections();
    stopping.abort();
    await Promise.all([sockets.close(), closed]);
  }

  const { close: closePages } = await pages.catch(async (error: unknown) => {
    await stopListening();
    throw error;
  });
  const url = addressOf(host, (server.address() as AddressInfo).port);
  control.origin ||= url;
  const vigil = keepVigil(control);
  control.listening = { host, port: (server.address() as AddressInfo).port };
  return {
    url,
    async stop(): Promise<void> {
      await Promise.all([vigil.stop(), stopListening()]);
      await closePages();
    },
  };
}
