/** Prometheus metrics, for whoever has their token. Behind a proxy every request comes from nearby, so an address proves nothing. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { AUTH_PATH, type Control, describeFault, readFigures } from '@steward/control';
import { API_PREFIX } from '@steward/protocol';
import type { Registry } from 'prom-client';
import { bearerOf, sendError } from './http.ts';

export const METRICS_PATH = '/metrics';
const TOKEN_CHARS = 32;
const BUCKETS_SECONDS = [0.005, 0.025, 0.1, 0.3, 1, 5];

export type Metrics = {
  /** Times a request from now until it is answered. */
  observe(request: IncomingMessage, response: ServerResponse): void;
  serve(request: IncomingMessage, response: ServerResponse): Promise<void>;
};

type Prometheus = typeof import('prom-client');

const OFF: Metrics = {
  observe() {},
  serve: async (_request, response) =>
    sendError(response, 404, 'Metrics are off. Set STEWARD_METRICS_TOKEN to have them.'),
};

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A few fixed words, since a label made from the path would let any visitor add series. */
function areaOf(url: string): string {
  if (url.startsWith(`${API_PREFIX}/live`)) return 'live';
  if (url.startsWith(`${AUTH_PATH}/`)) return 'sign_in';
  return url.startsWith('/api/') ? 'api' : 'page';
}

/** Made anew for each scrape, so that no figure outlasts the database that gave it. */
async function readState({ Gauge, Registry }: Prometheus, control: Control): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, value: number | Record<string, number>): void => {
    const labelNames = typeof value === 'number' ? [] : ['status'];
    const made = new Gauge({ name: `steward_${name}`, help, labelNames, registers: [registry] });
    if (typeof value === 'number') made.set(value);
    else for (const [status, count] of Object.entries(value)) made.set({ status }, count);
  };
  const figures = await readFigures(control).catch((error: unknown) =>
    control.log.warn(describeFault(error), 'The metrics could not be read'),
  );
  gauge('database_up', 'Whether the database answered this scrape.', figures ? 1 : 0);
  if (!figures) return registry;
  gauge('database_bytes', 'The size of the database.', figures.databaseBytes);
  gauge('runners', 'Runners, on every server.', figures.runners);
  gauge('cards', 'Cards, in every project.', figures.cards);
  gauge('incidents', 'Incidents that are not resolved.', figures.incidents);
  gauge('commands_pending', 'Commands that no runner has answered.', figures.commandsPending);
  gauge('messages_due', 'Messages that are due and not sent.', figures.postsDue);
  gauge('messages_late_seconds', 'How long the oldest of those has been due.', figures.postsLateSeconds);
  gauge('channels_failing', 'Channels that cannot deliver.', figures.channelsFailing);
  return registry;
}

/** Without a token nothing is loaded or measured. */
export async function openMetrics(control: Control, token: string | undefined): Promise<Metrics> {
  if (!token) return OFF;
  if (token.length < TOKEN_CHARS || /\s/.test(token)) {
    throw new Error(
      `STEWARD_METRICS_TOKEN must be ${TOKEN_CHARS} characters or more, with no space. Use \`openssl rand -hex 32\`.`,
    );
  }
  const prometheus = await import('prom-client');
  const own = new prometheus.Registry();
  prometheus.collectDefaultMetrics({ register: own, eventLoopMonitoringPrecision: 100 });
  const durations = new prometheus.Histogram({
    name: 'steward_http_request_duration_seconds',
    help: 'How long this server took to answer.',
    labelNames: ['area', 'code'],
    buckets: BUCKETS_SECONDS,
    registers: [own],
  });

  return {
    observe(request, response): void {
      const end = durations.startTimer({ area: areaOf(request.url ?? '') });
      response.once('finish', () => end({ code: response.statusCode }));
    },
    async serve(request, response): Promise<void> {
      if (!timingSafeEqual(digestOf(bearerOf(request) ?? ''), digestOf(token))) {
        return sendError(response, 401, 'Send STEWARD_METRICS_TOKEN as a bearer token.');
      }
      const text = await prometheus.Registry.merge([await readState(prometheus, control), own]).metrics();
      response.writeHead(200, { 'content-type': own.contentType, 'cache-control': 'no-store' }).end(text);
    },
  };
}
