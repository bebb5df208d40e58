/** What stands between a web page elsewhere and a Steward on the reader's own machine. */
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];
const EVERY_ADDRESS = ['0.0.0.0', '::'];

// Next's pages start with inline scripts.
const policyWith = (framers: string): string =>
  "default-src 'self'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
  `object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors ${framers}`;

export const SECURITY_HEADERS = new Map([
  ['content-security-policy', policyWith("'none'")],
  ['cross-origin-opener-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['referrer-policy', 'same-origin'],
  ['x-content-type-options', 'nosniff'],
  ['x-frame-options', 'DENY'],
]);

/** Telegram's web client shows a Mini App in a frame. */
export function letTelegramFrame(response: ServerResponse): void {
  response.setHeader('content-security-policy', policyWith('https://web.telegram.org')).removeHeader('x-frame-options');
}

const bracketed = (host: string): string => (isIPv6(host) ? `[${host}]` : host);
const nameIn = (host: string): string | undefined =>
  /^[\w.:[\]-]+$/.test(host) ? URL.parse(`http://${bracketed(host)}`)?.hostname : undefined;

/** Where this machine's own browser reaches a server that is bound to `host`. */
export const addressOf = (host: string, port: number): string =>
  `http://${EVERY_ADDRESS.includes(host) ? '127.0.0.1' : bracketed(host)}:${port}`;

function ownNames(): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((each) => each?.map(({ address }) => address) ?? []);
  return [hostname(), `${hostname()}.local`, ...addresses];
}

/** Stops DNS rebinding. The machine's addresses are read each time, since a laptop's change. */
export function isAllowedHost(header: string | undefined, boundTo: string, allowed: string[]): boolean {
  const name = header && nameIn(header);
  const isAmong = (hosts: string[]): boolean => hosts.some((host) => nameIn(host) === name);
  if (!name) return false;
  return isAmong([...LOOPBACK, boundTo, ...allowed]) || (EVERY_ADDRESS.includes(boundTo) && isAmong(ownNames()));
}

/** A browser names the page that sent a write or opened a socket. A program names none. */
export function isSameOrigin({ origin, host, 'sec-fetch-site': site }: IncomingHttpHeaders): boolean {
  if (origin === undefined) return site === undefined || site === 'same-origin' || site === 'none';
  const page = URL.parse(origin);
  return page !== null && page.host === URL.parse(`${page.protocol}//${host}`)?.host;
}
