/** `steward up` on its embedded database, with one project: how soon it is ready, and what it uses when nothing happens. */
import { setTimeout as sleep } from 'node:timers/promises';
import { API_PREFIX } from '@steward/protocol';
import { percentile, residentMegabytes } from '../watch/meter.ts';
import { note, type Target } from '../watch/targets.ts';
import { familyCpuSeconds, familyOf, type Started, sumOverFamily } from './processes.ts';
import { inSandbox, ownerOf, startSteward } from './stage.ts';

const STARTS = 3;
const SETTLE_SECONDS = 15;
/** The worker sweeps once a minute, and V8 gives back the memory of starting within two. Both have to count. */
const IDLE_SECONDS = 180;

export function measureIdle(target: Target): Promise<void> {
  return inSandbox(async (sandbox, undo) => {
    const readyMs: number[] = [];
    async function up(): Promise<Started> {
      const startedAt = performance.now();
      const steward = await startSteward(sandbox, ['up', '--port', '0', '--no-open', '--json'], /signInUrl/);
      undo.push(steward.stop);
      const { status } = await fetch(`${ownerOf(sandbox).url}/healthz`);
      if (status !== 200) throw new Error(`steward up said that it was ready, and /healthz answered ${status}.`);
      readyMs.push(performance.now() - startedAt);
      return steward;
    }
    async function ask(path: string, init?: RequestInit): Promise<void> {
      const { url, headers } = ownerOf(sandbox);
      const response = await fetch(url + path, { ...init, headers });
      const text = await response.text();
      if (!response.ok) throw new Error(`${path}: ${text}`);
    }

    let steward = await up();
    const body = JSON.stringify({ path: sandbox.makeRepository('shop').path });
    await ask(`${API_PREFIX}/projects`, { method: 'POST', body });
    for (let count = 0; count < STARTS; count += 1) {
      await steward.stop();
      steward = await up();
    }
    target(`steward up is ready, the slowest of ${STARTS}`, percentile(readyMs.slice(1), 1) / 1000, 5, ' s');

    // Pages are loaded on first use, and stay in memory.
    await ask('/');
    await sleep(SETTLE_SECONDS * 1000);
    const before = familyCpuSeconds(steward.pid);
    const megabytes: number[] = [];
    for (let second = 0; second < IDLE_SECONDS; second += 1) {
      megabytes.push(await sleep(1000).then(() => sumOverFamily(steward.pid, residentMegabytes)));
    }
    target('idle CPU, of a core', (100 * (familyCpuSeconds(steward.pid) - before)) / IDLE_SECONDS, 1, '%');
    target('idle memory, at its highest', Math.max(...megabytes), 600, ' MB');
    const each = familyOf(steward.pid).map((pid) => residentMegabytes(pid).toFixed(0));
    note(`by process, at the end: ${each.join(' and ')} MB`);
  });
}
