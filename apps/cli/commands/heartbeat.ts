import type { HeartbeatView } from '@steward/protocol';
import type { Command } from 'commander';
import { api } from '../api.ts';
import { type Format, localTime, print } from '../output.ts';
import { define } from './define.ts';

function describeHeartbeat({ heartbeat }: HeartbeatView): string {
  if (!heartbeat) return 'No heartbeat URL is set. To hear when Steward itself is down: steward heartbeat URL';
  const { host, failing, answeredAt } = heartbeat;
  if (failing) return `The heartbeat has been failing since ${localTime(failing.since)}. ${failing.problem}`;
  return `Steward calls ${host} each minute.${answeredAt ? ` It last answered at ${localTime(answeredAt)}.` : ''}`;
}

function change(url: string | undefined): Promise<HeartbeatView> {
  if (url === undefined) return api.heartbeat.get();
  return url === 'off' ? api.heartbeat.remove() : api.heartbeat.set({ url });
}

export function addHeartbeatCommand(program: Command): void {
  const summary = 'Call a URL each minute, so that an outside service notices when Steward is down';
  define(program, 'heartbeat', summary, 'steward heartbeat https://hc-ping.com/YOUR-UUID')
    .argument('[url]', 'or `off`; without it, says how the calls are going, and exits 1 if they fail')
    .action(async (url: string | undefined, format: Format) => {
      const view = await change(url);
      print(format, view, describeHeartbeat);
      if (view.heartbeat?.failing) process.exitCode = 1;
    });
}
