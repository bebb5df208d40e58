/** GitHub and GitHub Enterprise as a forge. */
import type { Environment } from '@steward/agents';
import { messageOf } from '../host/problem.ts';
import type { Connection, Forge } from '../publish/forge.ts';
import { apiOf, isGitHubsOwn, issueNumberIn, type Place, parseRemote } from './address.ts';
import { Api } from './api.ts';
import { checksOf, failedChecksOf } from './checks.ts';
import { commentsOn } from './comments.ts';
import { ensureIssue, openIssue } from './issues.ts';
import { createPullRequest, findPullRequest, reopen, writeDescription } from './pulls.ts';
import { openRepository, type Repository } from './repository.ts';
import { describeMissingToken, findToken, type HostSettings } from './token.ts';

function forgeOf(repository: Repository, remote: Place): Forge {
  const present = { host: new URL(repository.url).host, name: repository.name };
  return {
    openIssue: async (reference) => openIssue(repository, issueNumberIn(reference, [present, remote])),
    ensureIssue: (task) => ensureIssue(repository, task),
    findPullRequest: (task) => findPullRequest(repository, task),
    createPullRequest: (task) => createPullRequest(repository, task),
    reopen: (number) => reopen(repository, number),
    writeDescription: (number, task) => writeDescription(repository, number, task),
    checks: (commit) => checksOf(repository, commit),
    failedChecks: (commit) => failedChecksOf(repository, commit),
    comments: (number) => commentsOn(repository, number),
  };
}

export class GitHub {
  /** By host. One outlives its connections, since it remembers ETags and how long to wait. */
  private readonly apis = new Map<string, Api>();

  constructor(
    private readonly env: Environment,
    /** STEWARD_GITHUB_API */
    private readonly address: string | undefined,
    private readonly stopped: AbortSignal,
  ) {}

  /** Null unless the remote's host is GitHub's own, is in runner.yaml, or is one that `gh` is logged in to. */
  async connect(remote: string, hosts: HostSettings[]): Promise<Connection | null> {
    const place = parseRemote(remote);
    if (!place) return null;
    const { host, name } = place;
    const own = hosts.find((settings) => settings.host === host);
    const token = await findToken(host, own, this.env);
    const unusable = (problem: string): Connection => ({
      record: { repository: name, url: `https://${host}/${name}`, problem },
      forge: null,
    });
    if (!token) return own || isGitHubsOwn(host) ? unusable(describeMissingToken(host, own)) : null;
    try {
      const repository = await openRepository(this.apiFor(host, own, token), name);
      const record = { repository: repository.name, url: repository.url, problem: null };
      return { record, forge: forgeOf(repository, place) };
    } catch (error) {
      return unusable(messageOf(error));
    }
  }

  private apiFor(host: string, own: HostSettings | undefined, token: string): Api {
    const address = (this.address || own?.api || apiOf(host)).replace(/\/+$/, '');
    const known = this.apis.get(host);
    const api = known?.token === token && known.address === address ? known : new Api(address, token, this.stopped);
    this.apis.set(host, api);
    return api;
  }
}
