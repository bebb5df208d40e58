/** Where a request came from. Anyone can send `X-Forwarded-For`, so it is believed only of the proxies that are named. */
import type { IncomingMessage } from 'node:http';
import { BlockList, isIP, isIPv6 } from 'node:net';

const NAMED_RANGES: Record<string, string[]> = {
  loopback: ['127.0.0.0/8', '::1'],
  private: ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7'],
};

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

export function readProxies(list: string = ''): BlockList {
  const proxies = new BlockList();
  const entries = list.split(/[\s,]+/).filter(Boolean);
  for (const range of entries.flatMap(
    (entry) => (Object.hasOwn(NAMED_RANGES, entry) && NAMED_RANGES[entry]) || entry,
  )) {
    const [, address = '', bits] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
    const allBits = isIPv6(address) ? 128 : 32;
    if (!isIP(address) || Number(bits) > allBits) {
      throw new Error(
        `STEWARD_TRUSTED_PROXIES names ${range.slice(0, 64)}. Give addresses, ranges such as 10.0.0.0/8, loopback or private.`,
      );
    }
    proxies.addSubnet(address, Number(bits ?? allBits), familyOf(address));
  }
  return proxies;
}

/** Some proxies add the port, and a socket that takes both families writes IPv4 as IPv6. */
const bare = (hop: string): string =>
  hop
    .trim()
    .replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, '$1$3')
    .replace(/^::ffff:(?=[\d.]+$)|%.*$/gi, '');

/** One IPv6 customer has a whole /64, and could otherwise use a new address for each guess. */
function networkOf(address: string): string {
  if (!isIPv6(address)) return address;
  const halves = new URL(`http://[${address}]`).hostname.slice(1, -1).split('::');
  const [head = [], tail = []] = halves.map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail];
  return `${groups.slice(0, 4).join(':')}::/64`;
}

/** Each proxy appends whom it heard from, so this reads from the right until it meets an address that is not a proxy's. */
export function senderOf({ socket, headers }: IncomingMessage, proxies: BlockList): string {
  let sender = bare(socket.remoteAddress ?? '');
  for (const hop of String(headers['x-forwarded-for'] ?? '')
    .split(',')
    .reverse()) {
    if (!proxies.check(sender, familyOf(sender)) || !isIP(bare(hop))) break;
    sender = bare(hop);
  }
  return networkOf(sender);
}
