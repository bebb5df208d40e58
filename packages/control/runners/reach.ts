/** Whether another host could dial an address. Nothing is dialled to find out: this machine's view would prove nothing. */
import { BlockList, isIP } from 'node:net';
import type { ReachView } from '@steward/protocol';

type Serving = { publicUrl: string | undefined; serverUrl: string; host: string; port: number; command: string };
type Remedy = ReachView['remedies'][number];

function blockOf(...subnets: [address: string, prefix: number][]): (host: string) => boolean {
  const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
  const list = new BlockList();
  for (const [address, prefix] of subnets) list.addSubnet(address, prefix, familyOf(address));
  return (host) => {
    const address = host.replace(/^\[|\]$/g, '');
    return isIP(address) !== 0 && list.check(address, familyOf(address));
  };
}

const inLoopback = blockOf(['127.0.0.0', 8], ['::1', 128]);
const inTailnet = blockOf(['100.64.0.0', 10], ['fd7a:115c:a1e0::', 48]);
const isLoopback = (host: string): boolean => /(^|\.)localhost$/.test(host) || inLoopback(host);
/** Tailscale encrypts what plain HTTP does not. */
const isTailnet = (host: string): boolean => host.endsWith('.ts.net') || inTailnet(host);

const byTailscale = (port: number): Remedy => ({
  text: 'With Tailscale on both machines, serve Steward to your tailnet. Then start it with STEWARD_PUBLIC_URL set to the https address that this prints.',
  command: `tailscale serve --bg ${port}`,
});
const byProxy = (start: string): Remedy => ({
  text: 'Or put a proxy with TLS in front of Steward, and start it with the proxy’s address.',
  command: `STEWARD_PUBLIC_URL=https://steward.example.com ${start}`,
});
const byNetwork = (command: string, port: number): Remedy => ({
  text: 'Or, on a network that you trust, listen on it and name this machine’s address there.',
  command: `STEWARD_PUBLIC_URL=http://ADDRESS:${port} ${command} --host 0.0.0.0 --port ${port}`,
});

/** `serverUrl` is how the person who asks has reached us. */
export function reachOf({ publicUrl, serverUrl, host: boundTo, port, command }: Serving): ReachView {
  const address = publicUrl ?? serverUrl;
  const { hostname, protocol } = new URL(address);
  const found = (kind: ReachView['kind'], problem: string | null, remedies: Remedy[]): ReachView => ({
    ...{ address, kind, problem, remedies },
    reachable: !kind.startsWith('loopback'),
  });
  const start = `${command}${isLoopback(boundTo) ? '' : ` --host ${boundTo}`} --port ${port}`;
  const ways = [byTailscale(port), byProxy(start), byNetwork(command, port)];

  if (isLoopback(hostname)) {
    return isLoopback(boundTo)
      ? found('loopback_bind', 'Steward listens only on this machine, so no other host can reach it.', ways)
      : found(
          'loopback_address',
          `On another host, ${hostname} means that host. Steward needs a public address.`,
          ways,
        );
  }
  if (protocol === 'http:' && !isTailnet(hostname)) {
    const problem = `${address} is plain HTTP. Whoever is on the way can read the runner’s token, and change what it installs.`;
    return found('plain_http', problem, [byTailscale(port), byProxy(start)]);
  }
  if (publicUrl) return found('open', null, []);
  return found('no_public_url', `No public address is set, so the host will keep dialling ${address}.`, [
    {
      text: 'If that address will last, start Steward with it, so that links in messages use it too.',
      command: `STEWARD_PUBLIC_URL=${address} ${start}`,
    },
  ]);
}
