/** Where a repository is on GitHub, from its remote's address, and which of its issues a person means. */
import { RunnerProblem } from '../host/problem.ts';

/** `host` has a port only if the web pages do. `name` is `owner/repository`. */
export type Place = { host: string; name: string };

const WITH_SCHEME = /^(https?|ssh|git|git\+ssh):\/\/(?:[^/]*@)?([a-z0-9][a-z0-9.-]*)(:\d+)?\/(.+)$/i;
const AS_FOR_SCP = /^(?:[^/@:]+@)?([a-z0-9][a-z0-9.-]*):(?!\/\/)(.+)$/i;
const NAME = /^\/?(\w[\w.-]*\/(?!\.{1,2}\/?$)[\w.-]+?)(?:\.git)?\/?$/;

function placeOf(host: string, path: string): Place | null {
  const name = NAME.exec(path)?.[1];
  return name ? { host: host.toLowerCase().replace(/^(?:ssh|www)\.(?=github\.com$)/, ''), name } : null;
}

export function parseRemote(address: string): Place | null {
  const [, scheme, host = '', port = '', path = ''] = WITH_SCHEME.exec(address) ?? [];
  if (scheme) return placeOf(scheme.toLowerCase() === 'https' && port !== ':443' ? host + port : host, path);
  const [, scpHost, scpPath = ''] = AS_FOR_SCP.exec(address) ?? [];
  return scpHost ? placeOf(scpHost, scpPath) : null;
}

export const isGitHubsOwn = (host: string): boolean => host === 'github.com' || host.endsWith('.ghe.com');

export const apiOf = (host: string): string => (isGitHubsOwn(host) ? `https://api.${host}` : `https://${host}/api/v3`);

const ISSUE_URL = /^(?:https?:\/\/)?([^/\s]+)\/([^/\s]+\/[^/\s]+)\/(?:issues|pull)\/(\d{1,9})(?:[/?#].*)?$/i;

/** `places` are the repository's present address and, if it was renamed, the one in its remote. */
export function issueNumberIn(reference: string, places: [Place, ...Place[]]): number {
  const typed = reference.trim();
  const [, host = '', path = '', inUrl] = ISSUE_URL.exec(typed) ?? [];
  const number = Number(inUrl ?? /^#?(\d{1,9})$/.exec(typed)?.[1]);
  if (!number) throw new RunnerProblem('That is not an issue. Give its number, as 12 or #12, or its URL.');
  const named = placeOf(host, path);
  const isHere = ({ host, name }: Place): boolean =>
    host === named?.host && name.toLowerCase() === named.name.toLowerCase();
  if (inUrl && !places.some(isHere)) {
    throw new RunnerProblem(`That issue is in another repository, ${host}/${path}. Link one in ${places[0].name}.`);
  }
  return number;
}
