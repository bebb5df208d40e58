/**
 * GitHub's REST API, for one token.
 *
 * - Nothing is retried here. Creating has no idempotency key, so whoever tries again must look first.
 * - A read sends the ETag of its last answer, and a 304 costs none of the rate limit.
 * - Once GitHub asks for a wait, nothing is sent until it is over.
 * - The token goes to this address only: pages are asked for by number, and a redirect elsewhere drops it.
 */
import { gistOf, type Instant, minutes, redact, seconds } from '@steward/core';
import type { Octokit, RequestError } from 'octokit';
import { z } from 'zod';
import { messageOf } from '../host/problem.ts';
import { ForgeProblem } from '../publish/forge.ts';
import { lightFetch } from './transport.ts';

const READ_MS = seconds(10);
const WRITE_MS = seconds(30);
const REMEMBERED_ANSWERS = 500;
const PAGE_SIZE = 100;
const LIMITED = 'GitHub is limiting this token’s requests, so Steward waits for as long as it asks.';

/** `status` is null when GitHub gave no answer that says anything about the thing asked for. */
class GitHubProblem extends ForgeProblem {
  constructor(
    message: string,
    readonly status: number | null = null,
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof GitHubProblem && statuses.includes(error.status ?? 0);

type Answer = { status: number; headers: Record<string, string | number | undefined>; data: unknown };
type Page<T> = { data: T; hasNext: boolean };
type Options = { headers?: Record<string, string>; data?: object; follow?: boolean; stream?: boolean };

const complaint = z.object({
  message: z.string(),
  errors: z.array(z.object({ message: z.string().optional() })).catch([]),
});

function complaintIn({ data }: Answer): string {
  const said = complaint.safeParse(data).data;
  return said?.errors[0]?.message ?? said?.message ?? '';
}

function limitedUntil(answer: Answer, now: Instant): Instant | null {
  const { status, headers } = answer;
  if (status !== 403 && status !== 429) return null;
  if (Number(headers['retry-after']) > 0) return now + seconds(Number(headers['retry-after']));
  if (headers['x-ratelimit-remaining'] === '0') return seconds(Number(headers['x-ratelimit-reset']) || 0);
  return status === 429 || /rate limit/i.test(complaintIn(answer)) ? now + minutes(1) : null;
}

export class Api {
  private octokit: Octokit | null = null;
  private waitUntil: Instant = 0;
  private readonly remembered = new Map<string, Page<unknown> & { etag: string }>();

  constructor(
    readonly address: string,
    readonly token: string,
    private readonly stopped: AbortSignal,
  ) {}

  async get<S extends z.ZodType>(path: string, schema: S, options: Options = {}): Promise<z.output<S>> {
    return (await this.page(path, schema, options)).data;
  }

  /** `path` has a query already, or ends in `?`. */
  async *pages<S extends z.ZodType>(path: string, schema: S, most: number): AsyncGenerator<Page<z.output<S>>> {
    for (let number = 1; number <= most; number++) {
      const page = await this.page(
        `${path}${path.endsWith('?') ? '' : '&'}per_page=${PAGE_SIZE}&page=${number}`,
        schema,
      );
      yield page;
      if (!page.hasNext) return;
    }
  }

  async list<T>(path: string, schema: z.ZodType<T[]>, mostPages: number): Promise<T[]> {
    const items: T[] = [];
    for await (const { data } of this.pages(path, schema, mostPages)) items.push(...data);
    return items;
  }

  async write(method: 'POST' | 'PATCH', path: string, data: object): Promise<unknown> {
    return (await this.send(method, path, { data })).data;
  }

  async stream(path: string): Promise<AsyncIterable<Uint8Array>> {
    return (await this.send('GET', path, { follow: true, stream: true })).data as AsyncIterable<Uint8Array>;
  }

  private async page<S extends z.ZodType>(path: string, schema: S, options: Options = {}): Promise<Page<z.output<S>>> {
    const known = this.remembered.get(path);
    const answer = await this.send('GET', path, { ...options, headers: known ? { 'if-none-match': known.etag } : {} });
    // A full last page can stay as it is while another appears behind it.
    const isFull = Array.isArray(known?.data) && known.data.length === PAGE_SIZE;
    if (known && answer.status === 304) return { data: known.data as z.output<S>, hasNext: known.hasNext || isFull };

    const page = { data: parseAnswer(schema, answer.data), hasNext: /rel="next"/.test(String(answer.headers.link)) };
    this.remembered.delete(path);
    if (answer.headers.etag) this.remembered.set(path, { ...page, etag: String(answer.headers.etag) });
    const [oldest = ''] = this.remembered.keys();
    if (this.remembered.size > REMEMBERED_ANSWERS) this.remembered.delete(oldest);
    return page;
  }

  private async send(method: string, path: string, { follow, stream, ...rest }: Options): Promise<Answer> {
    if (Date.now() < this.waitUntil) throw new GitHubProblem(LIMITED);
    // A runner with no project on GitHub should not pay for it in memory.
    const { Octokit } = await import('octokit');
    const off = { enabled: false };
    this.octokit ??= new Octokit({ auth: this.token, baseUrl: this.address, retry: off, throttle: off });
    const timeout = AbortSignal.timeout(method === 'GET' ? READ_MS : WRITE_MS);
    const request = {
      fetch: lightFetch,
      signal: AbortSignal.any([this.stopped, timeout]),
      redirect: follow ? 'follow' : 'manual',
      parseSuccessResponseBody: !stream,
    } as const;
    const answer: Answer = await this.octokit
      .request(`${method} ${path}`, { ...rest, request })
      .catch((error: RequestError) => {
        if (error.response) return error.response;
        const why = timeout.aborted ? 'it did not answer in time' : this.shown(messageOf(error));
        throw new GitHubProblem(`GitHub could not be reached: ${why}.`);
      });
    if (answer.status < 300 || answer.status === 304) return answer;
    throw this.problemWith(answer);
  }

  private problemWith(answer: Answer): GitHubProblem {
    const { status } = answer;
    const until = limitedUntil(answer, Date.now());
    if (until !== null) {
      this.waitUntil = until;
      return new GitHubProblem(LIMITED);
    }
    if (status >= 500) return new GitHubProblem(`GitHub is failing, with status ${status}.`);
    const said = this.shown(complaintIn(answer)).replace(/\.$/, '') || `status ${status}`;
    const advice = {
      401: ' Log in again with `gh auth login` on the runner’s host, or replace its token file.',
      403: ' The token must be allowed to write issues and pull requests.',
    }[status];
    return new GitHubProblem(`GitHub refused${status === 401 ? ' the token' : ''}: ${said}.${advice ?? ''}`, status);
  }

  private shown(text: string): string {
    return gistOf(redact(text.replaceAll(this.token, '[redacted]')));
  }
}

export function parseAnswer<S extends z.ZodType>(schema: S, data: unknown): z.output<S> {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new GitHubProblem('GitHub’s answer was not understood. Check the API address under `github` in runner.yaml.');
}
