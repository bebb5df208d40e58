import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { startFakeReceiver } from '@steward/testkit';
import { makeHost } from '../apps/cli/steward.fixture.ts';
import { DESKTOP, expectAccessible, PHONE } from './accessible.fixture.ts';
import { tileIn } from './board.fixture.ts';
import { test as base, expect } from './steward.fixture.ts';

const test = base.extend({
  /** A second machine, with a shell to paste into. It has no service manager, so its runner stays in that shell. */
  host: async ({ steward }, use) => {
    const host = await makeHost({ command: ['sh', '-c'], modelUrl: steward.model.url });
    let shell;
    await use({
      ...host,
      paste(line) {
        shell = host.run([line], { detached: true, stdin: 'ignore', all: true });
        return shell;
      },
    });
    if (shell?.exitCode === null && shell.signalCode === null) process.kill(-shell.pid);
    await shell;
    await host.remove();
  },
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  monitor: async ({}, use) => {
    const monitor = await startFakeReceiver();
    await use(monitor);
    await monitor.close();
  },
});

test('a host pairs from the shown line, joins a project, takes a card, and is drained, revoked, renamed and removed', async ({
  steward,
  owner: page,
  host,
  monitor,
}) => {
  const { remote } = await steward.addProject();
  const clone = join(host.sandbox.root, 'shop');
  execFileSync('git', ['clone', '-q', remote, clone], { env: host.sandbox.env });
  host.sandbox.trust(clone);
  // A paused project admits cards and starts no agent.
  await steward.api('POST', '/pause', { project: 'shop' });

  await page.setViewportSize(DESKTOP);
  await page.clock.install();
  await page.goto(`${steward.url}/runners`);
  await page.getByRole('button', { name: 'Add runner' }).click();
  const dialog = page.getByRole('dialog');
  const line = dialog.getByRole('figure', { name: 'Install command' });
  await expect(dialog.getByRole('timer')).toHaveText(/^(10|9):\d\d$/);
  await expect(dialog).toContainText('no other host can reach it');
  const expired = await line.innerText();
  await page.clock.fastForward('10:00');
  await dialog.getByRole('button', { name: 'Make a new code' }).click();
  await expect(line).not.toHaveText(expired);
  await expectAccessible(page);

  const shell = host.paste(`${await line.innerText()} --name build-2`);
  const quit = shell.then(({ all }) => Promise.reject(new Error(all)));
  await Promise.race([expect(dialog).toContainText('build-2 is connected'), quit]);
  await expect(dialog).toContainText(/Claude Code\s\d/);
  await dialog.getByRole('link', { name: 'Add a project on it' }).click();
  await page.getByLabel('Repository path').fill(clone);
  await page.getByRole('button', { name: 'Continue' }).click();
  await expect(page.getByRole('form', { name: 'Proposal' })).toContainText('will join shop, which has the same remote');
  await page.getByRole('button', { name: 'Add to shop' }).click();

  const card = { title: 'Fix login' };
  await page.getByRole('button', { name: 'New card' }).click();
  await dialog.getByLabel('Title').fill(card.title);
  await dialog.getByLabel('Runner').selectOption({ label: 'build-2' });
  await dialog.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(tileIn(page, 'Working', card)).toContainText('On runner build-2');

  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Runners' }).click();
  const row = page.getByRole('listitem', { name: 'build-2' });
  await expect(page.getByText('2 runners connected.')).toBeVisible();
  await expect(row).toContainText(/shop.*Connected.*Rounds 0 of \d+.*Load \d.*Disk .* free/);
  await row.getByRole('button', { name: 'Details of build-2' }).click();
  await row.getByRole('button', { name: 'Drain' }).click();
  await expect(row).toContainText(/Drained.*1 queued card waits/);
  await row.getByRole('checkbox', { name: 'Laptop' }).check();
  await expect
    .poll(() => steward.api('GET', '/runners'))
    .toContainEqual(expect.objectContaining({ name: 'build-2', laptop: true }));
  await page.getByLabel('Heartbeat URL').fill(monitor.url);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('region', { name: 'Heartbeat' })).toContainText(`${new URL(monitor.url).host} Answered`);
  await expectAccessible(page);

  await page.setViewportSize(PHONE);
  await row.getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByRole('alertdialog')).toContainText('Its 1 unfinished card will stay on it');
  await page.getByRole('button', { name: 'Revoke token' }).click();
  await expect(page.getByText('1 runner needs a look')).toBeVisible();
  await expect(row).toContainText(/Revoked.*1 unfinished card is left on it/);
  await expectAccessible(page);
  await expect(quit).rejects.toThrow(/revoked/);
  await page.goto(`${steward.url}/p/shop`);
  await expect(tileIn(page, 'Working', card)).toContainText('Unwatched · build-2 is revoked');

  await page.goBack();
  await row.getByRole('button', { name: 'Rename' }).click();
  await dialog.getByLabel('Name').fill('attic');
  await page.keyboard.press('Enter');
  await page.getByRole('listitem', { name: 'attic' }).getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('button', { name: 'Remove runner' }).click();
  await expect(page.getByText(/attic is removed.*1 unfinished card is cancelled/)).toBeVisible();
  await expect(page.getByText('No runner needs you')).toBeVisible();
});
