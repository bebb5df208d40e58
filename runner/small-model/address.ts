import { isIPv4 } from 'node:net';
import { LIMITS } from '@steward/core';
import { line } from '@steward/protocol';

function isOnLoopback(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, hostname, username, password } = new URL(address);
  const isLocal = ['localhost', '[::1]'].includes(hostname) || (isIPv4(hostname) && hostname.startsWith('127.'));
  return isLocal && /^https?:$/.test(protocol) && !username && !password;
}

export const modelAddress = line(LIMITS.pathChars).refine(
  isOnLoopback,
  'must be on loopback, such as http://127.0.0.1:11434/v1, because screens are sent to it',
);

/** People give a server's address, its API's, or the route's own. */
export function completionsUrl(address: string): URL {
  const url = new URL(address);
  const base = url.pathname.replace(/\/(?:chat\/completions\/?)?$/, '');
  url.pathname = `${base || '/v1'}/chat/completions`;
  return url;
}
