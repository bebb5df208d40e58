import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { AGENT_USER, uidOfAgents } from '../../../runner/execution/apart.fixture.ts';
import { makeHost } from '../steward.fixture.ts';
import { installShop, SHOP_FILES } from './shop.fixture.ts';

test('it builds a release once, switches to it, rolls a bad one back, and picks up after being killed', async () => {
  const host = await makeHost({ env: { DEPLOY_KEY: 'the-runners-own' } });
  const { sandbox } = host;
  const shop = await installShop(sandbox);
  onTestFinished(() => {
    shop.stop();
    return host.remove();
  });
  chmodSync(sandbox.root, 0o711);
  const { path, git } = sandbox.makeRepository('shop', { files: SHOP_FILES });
  function commit(name, text) {
    writeFileSync(join(path, name), text);
    git('add', '.');
    git('commit', '-m', name);
    return git('rev-parse', 'HEAD');
  }
  const build = ['--build', 'test ! -e unbuildable && echo "$(id -u) $DEPLOY_KEY" > built', '--build-user', AGENT_USER];
  const apply = (revision, { wait = '20', ...more } = {}) =>
    host.run([...shop.options, ...build, '--wait', wait, '--keep', '1', 'apply'], {
      input: JSON.stringify({
        version: 1,
        target: 'production',
        ref: 'main',
        revision,
        repository: join(path, '.git'),
        ...more,
      }),
    });
  const releases = () => readdirSync(join(shop.folder, 'releases')).filter((name) => !name.includes('.'));

  expect(await host.json(...shop.options, 'observe')).toEqual({ revision: null, healthy: false });
  const good = git('rev-parse', 'HEAD');
  expect(JSON.parse((await apply(good)).stdout)).toEqual({ revision: good, healthy: true });
  const built = join(shop.folder, 'current/built');
  expect([readFileSync(built, 'utf8').trim(), statSync(built).uid, statSync(built).mode & 0o222]).toEqual([
    `${uidOfAgents()}`,
    0,
    0,
  ]);

  // Killed with the bad release in place, which the next apply must not take for one to go back to.
  const bad = commit('broken', '');
  const killed = apply(bad);
  await expect
    .poll(() =>
      fetch(`${shop.url}/healthz`).then(
        ({ status }) => status,
        () => 0,
      ),
    )
    .toBe(500);
  killed.kill('SIGKILL');
  await killed;
  expect(await host.json(...shop.options, 'observe')).toEqual({ revision: bad, healthy: false });
  expect(await apply(bad, { wait: '2' })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`Rolled back to ${good}`),
  });
  await expect.poll(() => host.json(...shop.options, 'observe')).toEqual({ revision: good, healthy: true });

  git('rm', 'broken');
  const next = commit('page', 'sale');
  expect((await apply(commit('unbuildable', ''))).stderr).toContain('nothing was switched');
  expect(await shop.page()).toBe('open');
  expect([(await apply(next)).exitCode, await shop.page(), releases()]).toEqual([0, 'sale', [next]]);
});
