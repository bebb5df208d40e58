/** A commit's checks. GitHub has two kinds: check runs, and the older statuses. */
import { excerpt, type PullRequestCheck } from '@steward/core';
import { webAddress } from '@steward/protocol';
import { z } from 'zod';
import type { FailedCheck } from '../publish/forge.ts';
import { hasStatus } from './api.ts';
import type { Repository } from './repository.ts';
import { foreignLine, foreignText } from './text.ts';

const PAGES = 5;
const OUTPUT_CHARS = 2000;
const EXPLAINED_CHECKS = 5;
const LOG_BYTES = 32 * 1024 * 1024;

type Check = PullRequestCheck & { output: string; run: { id: number; annotated: boolean; isJob: boolean } | null };

const link = webAddress.nullable().catch(null);
const output = foreignText(OUTPUT_CHARS);

function stateOfRun(conclusion: string | null | undefined): Check['state'] {
  if (!conclusion) return 'running';
  if (conclusion === 'success') return 'passed';
  return ['neutral', 'skipped', 'stale'].includes(conclusion) ? 'skipped' : 'failed';
}

const run = z
  .object({
    id: z.number(),
    name: foreignLine,
    conclusion: z.string().nullish(),
    html_url: link,
    app: z.object({ slug: z.string().optional() }).nullish(),
    output: z
      .object({ title: output, summary: output, text: output, annotations_count: z.number().catch(0) })
      .nullish(),
  })
  .transform(({ id, name, conclusion, html_url, app, output }): Check => {
    const said = [output?.title, output?.summary, output?.text].filter(Boolean).join('\n');
    const run = { id, annotated: Boolean(output?.annotations_count), isJob: app?.slug === 'github-actions' };
    return { name, state: stateOfRun(conclusion), url: html_url, output: said, run };
  });

const status = z
  .object({ context: foreignLine, state: z.string(), target_url: link, description: output })
  .transform(({ context, state, target_url, description }): Check => {
    const settled = state === 'success' ? 'passed' : 'failed';
    return {
      name: context,
      state: state === 'pending' ? 'running' : settled,
      url: target_url,
      output: description,
      run: null,
    };
  });

const runs = z.object({ check_runs: z.array(run) }).transform(({ check_runs }) => check_runs);
const statuses = z.object({ statuses: z.array(status) }).transform(({ statuses }) => statuses);
const annotations = z.array(z.object({ path: foreignLine, start_line: z.number().nullish(), message: output }));

/** A fine-grained token may be allowed pull requests and not these. That must not look like a pass. */
const unreadable =
  (kind: string) =>
  (error: unknown): Check[] => {
    if (!hasStatus(error, 403)) throw error;
    return [{ name: `${kind}, which the token may not read`, state: 'unknown', url: null, output: '', run: null }];
  };

async function allChecks({ api, path }: Repository, commit: string): Promise<Check[]> {
  return [
    ...(await api.list(`${path}/commits/${commit}/check-runs?`, runs, PAGES).catch(unreadable('Check runs'))),
    ...(await api.list(`${path}/commits/${commit}/status?`, statuses, PAGES).catch(unreadable('Statuses'))),
  ];
}

export const checksOf = async (repository: Repository, commit: string): Promise<PullRequestCheck[]> =>
  (await allChecks(repository, commit)).map(({ name, state, url }) => ({ name, state, url }));

/** A job of GitHub Actions says why it failed only in its log: in the lines up to its last error, before the clean-up. */
async function endOfLog({ api, path }: Repository, job: number): Promise<string> {
  const decoder = new TextDecoder();
  let [tail, atError, bytes] = ['', '', 0];
  for await (const chunk of await api.stream(`${path}/actions/jobs/${job}/logs`)) {
    tail = tail.slice(-4 * OUTPUT_CHARS) + decoder.decode(chunk, { stream: true });
    const error = tail.lastIndexOf('##[error]');
    const lineEnd = tail.indexOf('\n', error);
    const end = lineEnd < 0 ? tail.length : lineEnd;
    if (error >= 0 && (!atError || error > 2 * OUTPUT_CHARS))
      atError = tail.slice(Math.max(0, end - 4 * OUTPUT_CHARS), end);
    bytes += chunk.length;
    if (bytes > LOG_BYTES) break;
  }
  return excerpt((atError || tail).replace(/^\d{4}-\S+Z /gm, ''), OUTPUT_CHARS);
}

/** What cannot be fetched is left out: the check's name and link are still worth sending. */
async function explain(repository: Repository, { output, run }: Check): Promise<string> {
  const { api, path } = repository;
  const [marked, log] = await Promise.all([
    run?.annotated ? api.list(`${path}/check-runs/${run.id}/annotations?`, annotations, 1).catch(() => []) : [],
    run?.isJob ? endOfLog(repository, run.id).catch(() => '') : '',
  ]);
  const places = marked.slice(0, 10).map(({ path, start_line, message }) => `${path}:${start_line ?? 1}: ${message}`);
  return [output, ...places, log].filter(Boolean).join('\n');
}

export async function failedChecksOf(repository: Repository, commit: string): Promise<FailedCheck[]> {
  const failed = (await allChecks(repository, commit)).filter(({ state }) => state === 'failed');
  return Promise.all(
    failed.map(async (check, index) => ({
      ...{ name: check.name, url: check.url },
      output: index < EXPLAINED_CHECKS ? await explain(repository, check) : '',
    })),
  );
}
