/** Two servers and two workers as real processes, behind a balancer, and a work host with the real Claude Code. */
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { test as base } from '@playwright/test';
import { startFakeModel, startFakeReceiver } from '@steward/testkit';
import { makeHost } from '../apps/cli/steward.fixture.ts';
import { startCluster } from '../apps/cli/up/apart.fixture.ts';
import { prepare, ROOT } from '../scripts/prepare.js';

/** Sends each connection to the first of `ports` that takes it. */
async function startBalancer() {
  const ports = [];
  const server = createServer(async (client) => {
    client.on('error', () => {});
    for (const port of ports) {
      const upstream = connect(port, '127.0.0.1');
      if (!(await once(upstream, 'connect').catch(() => null))) continue;
      upstream.on('error', () => {}).on('close', () => client.destroy());
      return void client
        .on('close', () => upstream.destroy())
        .pipe(upstream)
        .pipe(client);
    }
    client.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, ports, close: () => server.close() };
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  cluster: async ({}, use, info) => {
    await prepare(['node', 'web']);
    const [model, receiver, balancer] = await Promise.all([startFakeModel(), startFakeReceiver(), startBalancer()]);
    const host = await makeHost({ command: [process.execPath, join(ROOT, 'dist/cli.js')], modelUrl: model.url });
    const planeHome = { STEWARD_HOME: join(host.sandbox.root, 'plane') };
    const cluster = await startCluster(host, { ...planeHome, STEWARD_PUBLIC_URL: balancer.url });
    let runner;
    try {
      const [first, second] = await Promise.all(
        ['server', 'server', 'worker', 'worker'].map((role) => cluster.start(role)),
      );
      balancer.ports.push(...[first, second].map(({ url }) => Number(new URL(url).port)));
      const onServer = async (...args) =>
        JSON.parse((await host.run([...args, '--json'], { env: planeHome, reject: true })).stdout);
      const [link, { token }] = await Promise.all([onServer('login'), onServer('token', 'create')]);

      /** Calls the second server as the owner. */
      async function api(method, path, body?) {
        const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
        const response = await fetch(`${second.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
        const answer = await response.json();
        if (!response.ok) throw new Error(answer.message);
        return answer;
      }

      await host.json('runner', 'pair', balancer.url, (await api('POST', '/pairings', {})).code);
      runner = host.run(['runner', 'run']);
      const { sandbox } = host;
      await use({ ...cluster, sandbox, model, receiver, first, second, api, url: balancer.url, signInUrl: link.url });
    } finally {
      if (info.status !== info.expectedStatus) {
        await info.attach('logs', {
          body: cluster
            .logged()
            .map((line) => JSON.stringify(line))
            .join('\n'),
          contentType: 'text/plain',
        });
      }
      runner?.kill();
      await Promise.all([runner, cluster.remove()]);
      await Promise.all([host.remove(), model.close(), receiver.close(), balancer.close()]);
    }
  },
});
