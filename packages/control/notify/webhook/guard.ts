/**
 * Where a webhook may not point: a cloud's metadata service hands out credentials to whoever asks from inside.
 * Loopback and private networks are allowed, since that is where a person's own receiver or ntfy lives.
 */
import type { LookupAddress } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';

const RANGES = [
  '0.0.0.0/8', // unspecified
  '::/128',
  '169.254.0.0/16', // link-local, with most clouds' metadata
  'fe80::/10',
  '64:ff9b::a9fe:0/112', // the same through NAT64
  '100.100.100.200/32', // Alibaba
  '168.63.129.16/32', // Azure
  '192.0.0.192/32', // Oracle
  'fd00:ec2::/32', // AWS
  'fd20:ce::254/128', // Google
];

export const OFF_LIMITS = 'is a link-local or cloud metadata address, which a webhook may not use';

export class OffLimits extends Error {}

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

const forbidden = new BlockList();
for (const [network = '', prefix] of RANGES.map((range) => range.split('/'))) {
  forbidden.addSubnet(network, Number(prefix), familyOf(network));
}

/** `host` is an address, in brackets or not. A name is judged only once it has been looked up. */
export function isOffLimits(host: string): boolean {
  const address = host.replace(/^\[|\]$|%.*/g, '');
  return isIP(address) !== 0 && forbidden.check(address, familyOf(address));
}

/** The socket connects to the very addresses that were checked, so a name cannot change in between. */
export const guardedLookup =
  (resolve: (host: string) => Promise<LookupAddress[]>): LookupFunction =>
  (host, { all }, done) => {
    resolve(host).then(
      (found) => {
        if (found.some(({ address }) => isOffLimits(address))) done(new OffLimits(), []);
        else if (all) done(null, found);
        else done(null, found[0]?.address ?? '', found[0]?.family);
      },
      (error: Error) => done(error, []),
    );
  };
