/** What state a runner is in, and when two checkouts are of one repository. */

export const RUNNER_STATES = ['connected', 'outdated', 'drained', 'asleep', 'silent', 'revoked'] as const;
export type RunnerState = (typeof RUNNER_STATES)[number];

type RunnerFacts = Record<'revoked' | 'connected' | 'laptop' | 'draining' | 'outdated', boolean>;

/** Of all that is true of a runner, what matters most. */
export function runnerStateOf({ revoked, connected, laptop, draining, outdated }: RunnerFacts): RunnerState {
  if (revoked) return 'revoked';
  if (!connected) return laptop ? 'asleep' : 'silent';
  if (draining) return 'drained';
  return outdated ? 'outdated' : 'connected';
}

/** `archive` is the SHA-256 of the runner's archive, where there is one. */
export type Release = { version: string; archive: string | null };

/** Two builds can carry one version, so their archives decide where both are known. */
export const isOutdated = (runs: Release, served: Release): boolean =>
  runs.archive && served.archive ? runs.archive !== served.archive : runs.version !== served.version;

const AS_URL = /^[a-z][a-z\d+.-]*:\/\/(?:[^/]*@)?(\[[^\]]*\]|[^/:]*)(?::\d*)?(\/.*)$/i;
const AS_SCP = /^(?:[^/@]*@)?(\[[^\]]*\]|[^/:]+):(.+)$/;
/** These ignore the case of a repository's name, and serve SSH under a second host name too. */
const FORGES = /^(?:(?:ssh|altssh|www)\.)?(github\.com|gitlab\.com|bitbucket\.org)$/;

/** The same for every spelling of a remote. Null for a relative path, which means something else in each checkout. */
function repositoryAt(remote: string): string | null {
  const [, host = '', path = remote] = AS_URL.exec(remote) ?? AS_SCP.exec(remote) ?? [];
  if (host === '' && !path.startsWith('/')) return null;
  const name = path
    .split('/')
    .filter(Boolean)
    .join('/')
    .replace(/\/?\.git$/, '');
  const forge = FORGES.exec(host.toLowerCase())?.[1];
  return forge ? `${forge}/${name.toLowerCase()}` : `${host.toLowerCase()}/${name}`;
}

export function isSameRemote(one: string | null, other: string | null): boolean {
  const repository = one && repositoryAt(one);
  return Boolean(repository && other && repository === repositoryAt(other));
}

/** A runner's answer about a task that it does not hold. */
export const NEVER_ADMITTED = 'This card was never admitted on its runner. Run it first.';
