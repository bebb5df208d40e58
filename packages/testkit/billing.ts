import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Vendor } from '@steward/core';

const DAY_MS = 86_400_000;

type Charge = { day: string; usd: number; scope: string | null };
type Answer = { status: number; body?: object; headers?: Record<string, string> };
type Account = { key: string; scopes: string[]; charges: Charge[] };

export type FakeBilling = Record<Vendor, Account> & {
  url: string;
  /** The path and query of every request. */
  requests: string[];
  /** The most days on a page, whatever was asked for. */
  pageDays: number;
  charge(vendor: Vendor, day: string, usd: number, scope?: string): void;
  /** The next requests get these in turn. A promise holds back the true answer as it stood, and null lets it through. */
  answerNext(...answers: (Answer | Promise<unknown> | null)[]): void;
  close(): Promise<void>;
};

const stamp = (at: number): string => new Date(at).toISOString().replace('.000', '');

const WIRES = {
  anthropic: {
    costs: '/v1/organizations/cost_report',
    scopes: '/v1/organizations/workspaces/',
    mostDays: 31,
    keyOf: ({ headers }: IncomingMessage) => headers['anthropic-version'] && headers['x-api-key'],
    range: (query: URLSearchParams) => ['starting_at', 'ending_at'].map((name) => Date.parse(query.get(name) ?? '')),
    isGrouped: (query: URLSearchParams) => query.get('group_by[]') === 'workspace_id',
    bucket: (at: number) => ({ starting_at: stamp(at), ending_at: stamp(at + DAY_MS) }),
    line: (usd: number, scope: string | null) => ({
      currency: 'USD',
      amount: (usd * 100).toFixed(6),
      workspace_id: scope,
    }),
  },
  openai: {
    costs: '/v1/organization/costs',
    scopes: '/v1/organization/projects/',
    mostDays: 180,
    keyOf: ({ headers }: IncomingMessage) => /^Bearer (.+)/.exec(headers.authorization ?? '')?.[1],
    range: (query: URLSearchParams) => ['start_time', 'end_time'].map((name) => Number(query.get(name) ?? 'x') * 1000),
    isGrouped: (query: URLSearchParams) => query.get('group_by') === 'project_id',
    bucket: (at: number) => ({ object: 'bucket', start_time: at / 1000, end_time: (at + DAY_MS) / 1000 }),
    line: (usd: number, scope: string | null) => ({ amount: { value: usd, currency: 'usd' }, project_id: scope }),
  },
};

function answer(billing: FakeBilling, request: IncomingMessage): Answer {
  const { pathname, searchParams: query } = new URL(request.url ?? '', billing.url);
  const vendor = pathname.startsWith('/v1/organizations/') ? 'anthropic' : 'openai';
  const [wire, { key, scopes, charges }] = [WIRES[vendor], billing[vendor]];
  const given = wire.keyOf(request);
  if (given !== key) return { status: 401, body: { error: { message: `Incorrect API key provided: ${given}` } } };
  if (pathname !== wire.costs) return { status: scopes.some((id) => pathname === wire.scopes + id) ? 200 : 404 };

  const [start = Number.NaN, end = Number.NaN] = wire.range(query);
  const limit = Number(query.get('limit') ?? 7);
  if (!(start < end) || limit > wire.mostDays) return { status: 400 };
  const data = [];
  let at = Number(query.get('page')?.replace('page_', '') ?? start - (start % DAY_MS));
  for (; at < end && data.length < Math.min(limit, billing.pageDays); at += DAY_MS) {
    const own = charges.filter(({ day }) => Date.parse(day) === at);
    const results = own.map(({ usd, scope }) => wire.line(usd, wire.isGrouped(query) ? scope : null));
    data.push({ ...wire.bucket(at), results });
  }
  return { status: 200, body: { data, has_more: at < end, next_page: at < end ? `page_${at}` : null } };
}

/** The cost reports of Anthropic's and OpenAI's admin APIs, at one address on loopback. */
export async function startFakeBilling(): Promise<FakeBilling> {
  const scripted: Parameters<FakeBilling['answerNext']> = [];
  const server = createServer(async (request, response) => {
    billing.requests.push(request.url ?? '');
    const next = scripted.shift();
    const { status, body = {}, headers } = next && 'status' in next ? next : answer(billing, request);
    await next;
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const billing: FakeBilling = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    anthropic: { key: 'sk-ant-admin01-made-up-for-tests', scopes: ['wrkspc_agents'], charges: [] },
    openai: { key: 'sk-admin-made-up-for-tests', scopes: ['proj_agents'], charges: [] },
    requests: [],
    pageDays: Number.POSITIVE_INFINITY,
    charge: (vendor, day, usd, scope) => void billing[vendor].charges.push({ day, usd, scope: scope ?? null }),
    answerNext: (...answers) => void scripted.push(...answers),
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  return billing;
}
