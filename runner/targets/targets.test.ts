import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chipOf } from '@steward/core';
import { bash, finish, tool } from '@steward/testkit';
import { expect, test } from 'vitest';
import { parseConfig } from '../checkouts/config.ts';
import { startHost } from '../runner.fixture.ts';

/** Its folder is its first argument. What is in `serving` is served, and is healthy unless there is a file `ill`. */
const DRIVER = `cd "$0"; request=$(cat); revision=$(echo "$request" | sed 's/.*"revision":"\\([0-9a-f]*\\)".*/\\1/')
if [ "$1" = observe ]; then
  [ -e ill ] && healthy=false || healthy=true
  [ -e serving ] && echo "{\\"revision\\":\\"$(cat serving)\\",\\"healthy\\":$healthy}" || echo '{"revision":null,"healthy":false}'
else
  echo "$revision" >> applied
  [ ! -e refuse ] || { echo "disk on fire"; exit 3; }
  echo "$revision" > serving
fi`;

async function deploying(more = {}, top = {}) {
  const host = await startHost();
  const { sandbox, repository, control } = host;
  const at = (name) => join(sandbox.root, name);
  const target = {
    name: 'production',
    driver: ['sh', '-c', DRIVER, sandbox.root],
    every: '1s',
    escalateAfter: '2s',
    ...more,
  };
  return {
    ...host,
    begin: () => host.configure({ execution: 'same-user', ...top }, { targets: [target] }),
    put: (name, text = '') => writeFileSync(at(name), text),
    drop: (name) => rmSync(at(name)),
    applied: () => (existsSync(at('applied')) ? readFileSync(at('applied'), 'utf8').trim().split('\n') : []),
    untilLive: (revision) =>
      expect.poll(() => host.duty('production')).toMatchObject({ live: { revision }, seen: { revision }, fault: null }),
    incident: () => [...control.incidents.values()].at(-1),
    push() {
      repository.git('commit', '--allow-empty', '-m', 'More');
      repository.git('push');
      return repository.git('rev-parse', 'HEAD');
    },
  };
}

test('a card is live only once its revision is seen healthy, and no longer after a retarget', async () => {
  const host = await deploying();
  const { repository } = host;
  const first = repository.git('rev-parse', 'HEAD');
  repository.git('tag', 'v1');
  repository.git('push', 'origin', 'v1');
  host.begin();
  await host.untilLive(first);

  const card = await host.run('Paint it', [
    bash('echo blue > colour && git add . && git commit -qm Paint'),
    finish('Blue.'),
  ]);
  await card.until('review');
  host.put('ill');
  repository.git('merge', '--squash', `origin/${card.task().branch}`);
  const merged = host.push();
  await expect.poll(host.incident).toMatchObject({ kind: 'target', status: 'escalated', reason: 'not_serving' });
  await card.until('done');
  expect([host.applied(), chipOf(card.task(), null).text]).toEqual([[first, merged], 'Merged']);
  host.drop('ill');
  await expect.poll(() => chipOf(card.task(), null).text).toBe('Live on production');
  await expect.poll(() => host.incident().resolution).toBe('recovered');

  expect((await host.wish('production', { wish: 'retarget', ref: 'v2' })).reason).toBe(
    'There is no branch, tag or commit called v2.',
  );
  expect((await host.wish('production', { wish: 'retarget', ref: 'v1' })).line).toContain(
    `follows v1, which is at ${first.slice(0, 7)}`,
  );
  await expect.poll(() => card.task().liveOn).toEqual([]);
  await host.wish('production', { wish: 'retarget', ref: null });
  await host.untilLive(merged);
});

test('a failed apply is told of once and not repeated, across a restart, until a person asks', async () => {
  const host = await deploying();
  const revision = host.repository.git('rev-parse', 'HEAD');
  host.put('refuse');
  host.begin();
  await expect.poll(host.incident).toMatchObject({ status: 'open', reason: 'apply_failed' });
  await host.stop();
  await host.start();
  await expect.poll(host.incident).toMatchObject({ status: 'escalated', reason: 'apply_failed' });
  expect([host.applied(), host.control.incidents.size, host.control.wire.join().includes('on fire')]).toEqual([
    [revision],
    1,
    false,
  ]);
  host.drop('refuse');
  await host.wish('production');
  await host.untilLive(revision);

  // What somebody else puts there is replaced, but not for ever.
  for (const count of [3, 4]) {
    host.put('serving', 'f'.repeat(40));
    await expect.poll(() => [host.applied().length, host.duty('production').applying.ended]).toEqual([count, 'served']);
  }
  host.put('serving', 'f'.repeat(40));
  await expect.poll(() => host.duty('production').fault?.detail).toBe('it serves fffffff');
  host.put('serving', 'main');
  await expect.poll(() => host.duty('production').fault.reason).toBe('unobservable');
  expect(host.applied()).toHaveLength(4);
});

test('a revision waits for its review, and one that fails it is never applied', async () => {
  const procedures = [{ name: 'security', access: 'read-only', instructions: 'Look for holes.' }];
  const host = await deploying({ review: 'security' }, { procedures });
  const verdict = (verdict, summary) => tool('mcp__steward__finish', { summary, verdict });
  host.model.conversation('Look for holes.').script(verdict('fail', 'A hole.'));
  host.begin();
  await expect
    .poll(() => host.duty('production')?.fault)
    .toMatchObject({ reason: 'review_refused', detail: 'security: A hole.' });
  const mended = host.push();
  host.model.conversation(`Review ${mended.slice(0, 7)} with security`).script(verdict('pass', 'None.'));
  await host.untilLive(mended);
  expect(host.applied()).toEqual([mended]);
});

test.each([
  ['', '{ name: a, driver: [deploy] }', 'execution: same-user'],
  ['execution: same-user', '{ name: a, driver: [bin/deploy] }', 'absolute path, or a name on the PATH'],
  ['execution: same-user', '{ name: a, driver: [deploy], review: audit }', 'not among the procedures'],
])('with "%s", runner.yaml refuses the target %s', (top, target, words) => {
  const source = `version: 1\n${top}\ncheckouts:\n  - { project: a, path: /a, baseBranch: main, targets: [${target}] }`;
  expect(() => parseConfig('runner.yaml', Buffer.from(source))).toThrow(words);
});
