/** GitHub's REST API on loopback, with its paging, ETags, redirects and limits, and the faults that a test asks for. */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { logInToGh } from './github-cli.ts';
import { FakeRepository, Invalid } from './github-repository.ts';
import { answer, NOT_FOUND, type Reply, refusal } from './github-routes.ts';
import type { Repository, Sandbox } from './sandbox.ts';

/** `lost` and `hung` do what was asked, and then drop the connection or never answer. The others do nothing. */
type Fault = 'lost' | 'hung' | { status: number; headers?: Record<string, string> };

export type FakeGitHub = {
  url: string;
  /** The one that it accepts. It has no telling shape, so redaction cannot hide a leak of it. */
  token: string;
  /** `line` is as "POST /repos/acme/shop/issues". */
  requests: { line: string; status: number | null; authorization: string | undefined }[];
  /** Gives a repository a GitHub address, while git itself still goes to its bare repository. */
  host(repository: Repository, options?: { host?: string; name?: string; address?: string }): FakeRepository;
  /** Logs the sandbox's stand-in `gh` in. */
  logIn(host?: string, token?: string): void;
  /** Returns what ends the fault early. */
  fail(line: RegExp, fault: Fault, times?: number): () => void;
  close(): Promise<void>;
};

function paged({ list, under, ...reply }: Reply, url: URL): Reply {
  if (!list) return reply;
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
  const page = Number(url.searchParams.get('page') ?? 1);
  const items = list.slice((page - 1) * size, page * size);
  const next = new URL(url);
  next.searchParams.set('page', String(page + 1));
  return {
    body: under ? { total_count: list.length, [under]: items } : items,
    headers: page * size < list.length ? { link: `<${next}>; rel="next"` } : {},
  };
}

/** Points the sandbox's STEWARD_GITHUB_API at itself. */
export async function startFakeGitHub({ env }: Sandbox): Promise<FakeGitHub> {
  const repositories: FakeRepository[] = [];
  const faults: { line: RegExp; fault: Fault; times: number }[] = [];

  function route({ method = '', headers }: IncomingMessage, url: URL, body: string): Reply {
    if (headers.authorization?.replace(/^(token|bearer) /i, '') !== fake.token) return refusal(401, 'Bad credentials');
    // A client that follows a transfer without noticing finds an open issue.
    if (url.pathname === '/transferred') {
      return { body: { number: 7, title: 'Moved', state: 'open', html_url: 'https://github.com/acme/other/issues/7' } };
    }
    const [, name = '', path = ''] = /^\/repos\/([^/]+\/[^/]+)(.*)$/.exec(url.pathname) ?? [];
    const renamed = repositories.find(({ formerNames }) => formerNames.includes(name));
    if (renamed)
      return { status: method === 'GET' ? 301 : 307, headers: { location: `/repos/${renamed.name}${path}` } };
    const repository = repositories.find((one) => one.name === name);
    try {
      return repository
        ? paged(answer(repository, method, path, url.searchParams, JSON.parse(body || '{}')), url)
        : NOT_FOUND;
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
      return { status: 422, body: { message: 'Validation Failed', errors: [{ message: error.message }] } };
    }
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url ?? '', fake.url);
    const line = `${request.method} ${url.pathname}`;
    const sent = await text(request).catch(() => null);
    if (sent === null) return;
    const planned = faults.find((one) => one.times > 0 && one.line.test(line));
    if (planned) planned.times -= 1;
    const fault = planned?.fault;
    const reply =
      typeof fault === 'object' ? { ...refusal(fault.status, 'A fault'), ...fault } : route(request, url, sent);

    const isText = typeof reply.body === 'string';
    const body = isText ? String(reply.body) : JSON.stringify(reply.body ?? {});
    const etag = `W/"${createHash('sha1').update(body).digest('hex')}"`;
    const status = reply.status ?? (request.headers['if-none-match'] === etag ? 304 : 200);
    fake.requests.push({
      line,
      status: typeof fault === 'string' ? null : status,
      authorization: request.headers.authorization,
    });
    if (fault === 'lost') response.destroy();
    if (typeof fault === 'string') return;
    response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json', etag, ...reply.headers });
    response.end(status === 304 ? undefined : body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const fake: FakeGitHub = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token: 'madeupforthefakehub',
    requests: [],
    host({ git, remote }, { host = 'github.com', name = 'acme/shop', address = `https://${host}/${name}.git` } = {}) {
      if (!remote) throw new Error('Only a repository with a remote can be on GitHub.');
      git('config', `url.${remote}.insteadOf`, address);
      git('remote', 'set-url', 'origin', address);
      const repository = new FakeRepository(name, host, remote, env);
      repositories.push(repository);
      return repository;
    },
    logIn: (host = 'github.com', token = fake.token) => logInToGh(env.HOME, host, token),
    fail(line, fault, times = 1) {
      const planned = { line, fault, times };
      faults.push(planned);
      return () => {
        planned.times = 0;
      };
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
  env.STEWARD_GITHUB_API = fake.url;
  return fake;
}
