import { execFileSync } from 'node:child_process';
import { fail, hang } from '@steward/testkit';
import { expect, test } from '../steward.fixture.ts';
import { button } from './page.fixture.ts';

/** Claude Code as a person would leave it in tmux, with one API error behind it. */
async function startStuck(steward, repository, name) {
  const prompt = `Tidy up ${name}`;
  const talk = steward.model.conversation(prompt).script(fail(500), hang());
  const tmux = (...args) => execFileSync('tmux', args, { env: steward.sandbox.env, encoding: 'utf8' });
  tmux('new-session', '-d', '-s', name, '-c', repository.path, 'claude', prompt);
  await expect.poll(() => tmux('capture-pane', '-p', '-t', `${name}:`)).toContain('API Error: 500');
  return talk;
}

test('sessions started by hand are found, told of once, and nudged only once adopted', async ({
  steward,
  owner: page,
}) => {
  const repository = steward.sandbox.makeRepository('shop');
  const talks = await Promise.all(['cart', 'search'].map((name) => startStuck(steward, repository, name)));
  const linesTyped = () => talks.map(({ prompts, marker }) => prompts.filter((prompt) => prompt !== marker));
  const navigation = page.getByRole('navigation', { name: 'Main' });
  const rows = page.getByRole('list', { name: 'Sessions' }).locator('> li');

  await page.getByRole('button', { name: /shop.*2 sessions/ }).click();
  await button(page, 'Add project').click();
  await expect(page.getByRole('main')).toContainText('2 sessions without a card need you.');

  await navigation.getByRole('link', { name: 'Notifications' }).click();
  const notifications = page.getByRole('list', { name: 'Notifications' }).getByRole('listitem');
  await expect(notifications).toHaveText([/2 sessions/]);
  await expect(button(page, 'Continue all')).toBeHidden();
  await notifications.getByRole('link').click();
  await expect(page.getByText('2 sessions need you')).toBeVisible();
  await expect(rows).toHaveText([/Slot.*Stuck: API error/, /Slot.*Stuck: API error/]);

  await button(page, 'Details of cart:0.0').click();
  await expect(page).toHaveURL(/\/fleet\?session=/);
  await page.reload();
  const cart = page.getByRole('listitem', { name: 'cart:0.0' });
  await expect(cart).toContainText('Steward only watches this session');
  await expect(cart.getByRole('figure', { name: 'Attach command' })).toContainText(steward.sandbox.env.TMUX_TMPDIR);
  expect(linesTyped()).toEqual([[], []]);

  await page.getByRole('checkbox', { name: 'Select all' }).check();
  await expect(page.getByRole('checkbox', { name: 'search:0.0' })).toBeChecked();
  await button(page, 'Adopt').click();
  await expect(page.getByRole('status', { name: 'Adoption' })).toContainText('Adopted 2 sessions.');
  await expect(rows).toHaveText([/^Round/, /^Round/]);
  const nudge = expect.stringContaining('Continue from where you stopped.');
  await expect.poll(linesTyped).toEqual([[nudge], [nudge]]);

  await rows.first().getByRole('link').click();
  const sheet = page.getByRole('dialog');
  await expect(sheet).toContainText('Steward: nudged 1/2');
  const { incidents } = await steward.api('GET', `/tasks/${new URL(page.url()).searchParams.get('card')}`);
  await expect(sheet.getByRole('definition').filter({ hasText: incidents[0].rule }).first()).toContainText(
    incidents[0].why.replaceAll('`', ''),
  );
  await expect(sheet).toContainText('Stop releases it and leaves it running.');
  expect((await steward.api('GET', '/notifications')).entries).toHaveLength(1);
});
