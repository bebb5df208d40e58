/** What the fake GitHub answers below `/repos/OWNER/NAME`. */
import type { FakeIssue, FakePull, FakeRepository } from './github-repository.ts';

/** `list` is paged, and `under` is the key that holds it, if any. */
export type Reply = {
  status?: number;
  headers?: Record<string, string>;
  body?: object | string;
  list?: object[];
  under?: string;
};
export type Sent = { title?: string; body?: string; head?: string; base?: string; state?: FakeIssue['state'] };

export const refusal = (status: number, message: string): Reply => ({ status, body: { message } });
export const NOT_FOUND = refusal(404, 'Not Found');

const BODY_CHARS = 65_536;

function viewIssue({ url }: FakeRepository, { number, title, body, state, createdAt, pull }: FakeIssue): object {
  const html_url = `${url}/${pull ? 'pull' : 'issues'}/${number}`;
  return {
    number,
    title,
    body: body || null,
    state,
    html_url,
    created_at: createdAt,
    pull_request: pull && { html_url },
  };
}

const viewPull = (repository: FakeRepository, item: FakePull): object => ({
  ...viewIssue(repository, item),
  merged_at: item.pull.mergedAt,
  head: { ref: item.pull.head, sha: repository.headOf(item) },
  base: { ref: item.pull.base },
});

function newestFirst<T extends FakeIssue>(items: T[], query: URLSearchParams): T[] {
  const wanted = query.get('state') ?? 'open';
  return items.filter(({ state, fate }) => !fate && (wanted === 'all' || state === wanted)).reverse();
}

function aboutIssue(repository: FakeRepository, issue: FakeIssue | undefined, route: string): Reply {
  if (!issue) return NOT_FOUND;
  if (issue.fate === 'deleted') return refusal(410, 'This issue was deleted');
  if (issue.fate === 'transferred')
    return { ...refusal(301, 'Moved Permanently'), headers: { location: '/transferred' } };
  if (route === 'GET /issues/:n/comments') return { list: issue.comments };
  if (!issue.pull && !repository.settings.hasIssues) return refusal(410, 'Issues are disabled for this repo');
  return route === 'GET /issues/:n' ? { body: viewIssue(repository, issue) } : NOT_FOUND;
}

function aboutPull(repository: FakeRepository, item: FakePull | undefined, route: string, sent: Sent): Reply {
  if (!item) return NOT_FOUND;
  if (route === 'GET /pulls/:n/reviews') return { list: item.pull.reviews };
  if (route === 'GET /pulls/:n/comments') return { list: item.pull.lines };
  if (!route.endsWith('/pulls/:n')) return NOT_FOUND;
  if (sent.state) repository.setState(item, sent.state);
  item.body = sent.body ?? item.body;
  const mergeable = item.state === 'open' ? repository.isMergeable(item) : null;
  return { body: { ...viewPull(repository, item), mergeable } };
}

function aboutChecks(repository: FakeRepository, route: string, key: string): Reply {
  const { checks, statuses, settings, url } = repository;
  if (route === 'GET /commits/:n/status') return { under: 'statuses', list: statuses.filter(({ sha }) => sha === key) };
  if (!settings.mayReadChecks) return refusal(403, 'Resource not accessible by personal access token');
  const check = checks.find(({ id }) => String(id) === key);
  if (route === 'GET /check-runs/:n/annotations') return { list: check?.annotations ?? [] };
  if (route === 'GET /actions/jobs/:n/logs') return check?.log ? { body: check.log } : NOT_FOUND;
  if (route !== 'GET /commits/:n/check-runs') return NOT_FOUND;
  const list = checks
    .filter(({ sha }) => sha === key)
    .map(({ id, name, conclusion, summary = null, log, annotations = [] }) => ({
      ...{ id, name, conclusion, status: conclusion ? 'completed' : 'in_progress', html_url: `${url}/runs/${id}` },
      app: { slug: log ? 'github-actions' : 'other-ci' },
      output: { title: null, summary, text: null, annotations_count: annotations.length },
    }));
  return { under: 'check_runs', list };
}

export function answer(
  repository: FakeRepository,
  method: string,
  path: string,
  query: URLSearchParams,
  sent: Sent,
): Reply {
  const { name, url, settings, items, pulls } = repository;
  const key = /\/([0-9a-f]{40}|\d+)(?=\/|$)/.exec(path)?.[1] ?? '';
  const route = `${method} ${key ? path.replace(key, ':n') : path}`;
  const { title = '', body = '' } = sent;
  if (body.length > BODY_CHARS || title.length > 256) return refusal(422, 'Validation Failed');
  switch (route) {
    case 'GET ': {
      const access = { private: settings.isPrivate, permissions: { push: settings.mayPush } };
      return { body: { full_name: name, html_url: url, default_branch: settings.defaultBranch, ...access } };
    }
    case 'GET /issues':
      return { list: newestFirst(items, query).map((item) => viewIssue(repository, item)) };
    case 'POST /issues':
      if (!settings.hasIssues) return refusal(410, 'Issues are disabled for this repo');
      return { status: 201, body: viewIssue(repository, repository.addIssue(title, body)) };
    case 'GET /pulls': {
      // Without its owner, GitHub ignores `head`.
      const head = query.get('head')?.split(':')[1];
      const matching = newestFirst(pulls, query).filter(({ pull }) => pull.head === (head ?? pull.head));
      return { list: matching.map((item) => viewPull(repository, item)) };
    }
    case 'POST /pulls':
      return { status: 201, body: viewIssue(repository, repository.addPull(title, body, sent.head ?? '', sent.base)) };
  }
  const isAsked = ({ number }: FakeIssue): boolean => number === Number(key);
  if (path.startsWith('/issues/')) return aboutIssue(repository, items.find(isAsked), route);
  if (path.startsWith('/pulls/')) return aboutPull(repository, pulls.find(isAsked), route, sent);
  return aboutChecks(repository, route, key);
}
