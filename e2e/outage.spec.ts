import { execFileSync } from 'node:child_process';
import { fail, finish, hold, say } from '@steward/testkit';
import { openSheet, tileIn } from './board.fixture.ts';
import { expect, test } from './steward.fixture.ts';

test('an expired login is one notification, holds the queue, and Continue all skips the slot', async ({
  steward,
  owner: page,
}) => {
  const repository = await steward.addProject();
  await page.goto(`${steward.url}/p/shop`);
  const expiry = hold(fail(401));
  const asking = await steward.runCard('Pick a store', [
    expiry,
    say('Shall I use Redis or PostgreSQL?'),
    finish('Redis it is.'),
  ]);
  const finishing = await steward.runCard('Add totals', [expiry, finish('Done.')]);
  const slot = steward.model.conversation('Tidy by hand').script(expiry);
  execFileSync('tmux', ['new-session', '-d', '-s', 'mine', '-c', repository.path, 'claude', 'Tidy by hand'], {
    env: steward.sandbox.env,
  });
  await expect.poll(() => [asking.talk, finishing.talk, slot].map(({ prompts }) => prompts.length)).toEqual([1, 1, 1]);
  await expect
    .poll(() => steward.json('sessions'))
    .toContainEqual(expect.objectContaining({ type: 'slot', state: 'working' }));
  expiry.release();
  for (const card of [asking, finishing])
    await expect(tileIn(page, 'Needs you', card)).toContainText('Stuck: API error');

  await expect
    .poll(() => steward.api('GET', '/accounts'))
    .toContainEqual(expect.objectContaining({ hold: { kind: 'logged_out', until: null } }));
  const queued = await steward.runCard('Wait in line', [finish('Done.')]);
  await expect(tileIn(page, 'Working', queued)).toContainText('Queued · Claude Code is logged out');

  await page.getByRole('link', { name: /^Notifications/ }).click();
  await expect(page.getByRole('list', { name: 'Notifications' }).getByRole('listitem')).toHaveText([/3 sessions on/]);
  await page.getByRole('button', { name: 'Continue all' }).click();
  await expect(page.getByText('Continued 2 sessions')).toBeVisible();

  await page.goto(`${steward.url}/p/shop`);
  await expect(tileIn(page, 'Needs you', asking)).toContainText('Question · needs you');
  const sheet = await openSheet(page, asking);
  await sheet.getByRole('textbox', { name: 'Answer' }).fill('Redis.');
  await sheet.getByRole('button', { name: 'Send answer' }).click();
  await expect(sheet).toContainText('Redis it is.');
  await page.keyboard.press('Escape');
  for (const card of [finishing, queued]) await expect(tileIn(page, 'Review', card)).toBeVisible();
  expect(slot.prompts).toHaveLength(1);
  expect((await steward.json('digest', '--project', 'shop', '--preview')).stuck).toContainEqual(
    expect.objectContaining({ taskId: null, title: expect.stringContaining('mine'), status: 'escalated' }),
  );
});
