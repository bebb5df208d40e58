import { execFileSync, spawnSync } from 'node:child_process';
import { fail, hold, say } from '@steward/testkit';
import { DESKTOP, expectAccessible, PHONE } from './accessible.fixture.ts';
import { terminalOf } from './board.fixture.ts';
import { expect, test } from './steward.fixture.ts';

const QUESTION =
  'The totals are rounded once for each line and once more for the whole basket, so they can differ by a cent. Which should win?';

test('a pane is watched, taken over and handed back, and a slot is only ever watched', async ({
  steward,
  owner: page,
}) => {
  const repository = await steward.addProject();
  const error = hold(fail(500));
  const card = await steward.runCard('Round the totals', [error, say(QUESTION), say('The basket it is.')]);
  const slotTalk = steward.model.conversation('Tidy the cart').script(say('The cart is tidy.'));
  const ownTmux = (...args) => execFileSync('tmux', args, { env: steward.sandbox.env, encoding: 'utf8' });
  ownTmux('new-session', '-d', '-s', 'cart', '-x', '90', '-y', '30', '-c', repository.path, 'claude', 'Tidy the cart');
  const pane = page.getByRole('region', { name: 'Live pane' });
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const sheet = page.getByRole('dialog');
  const standing = sheet.getByRole('status');

  const sockets = [];
  page.on('websocket', (socket) => sockets.push(socket));

  await page.setViewportSize(DESKTOP);
  await expect.poll(() => card.talk.requests).toHaveLength(1);
  await page.goto(`${steward.url}/p/shop?card=${card.id}&tab=terminal`);
  await expect(sheet.getByRole('figure', { name: 'Command for the host' })).toContainText(
    `steward task attach ${card.id}`,
  );
  await press('Ship session content');
  await press('Ship it');
  await expect(pane).toContainText('Round the totals');
  await expect(standing).toHaveText('Read-only');
  await pane.click();
  await page.keyboard.type('unheard');
  const hide = (value) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await Promise.all([sockets.at(-1).waitForEvent('close'), hide(true)]);
  await Promise.all([
    page.waitForEvent('websocket').then((socket) => socket.waitForEvent('framereceived')),
    hide(false),
  ]);

  await press('Take control');
  await expect(standing).toHaveText('You have control');
  error.release();
  await expect(pane).toContainText('API Error: 500');
  await expect.poll(async () => (await card.show()).incidents).toMatchObject([{ status: 'open' }]);
  await expectAccessible(page);
  expect([(await card.show()).incidents[0].actions, card.talk.prompts.length]).toEqual([[], 1]);
  await page.keyboard.press('F6');
  await expect(page.getByRole('button', { name: 'Release' })).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(pane).toContainText(QUESTION);
  expect(card.talk.prompts[1]).toMatch(/^(?!.*unheard).*Continue from where you stopped/);

  await page.setViewportSize(PHONE);
  await press('Take control');
  await expect(standing).toHaveText('You have control');
  // After tmux's prefix, `c` would open a window and never reach the agent.
  await page.keyboard.press('Control+b');
  await page.keyboard.type('choose the basket');
  await expect(pane).toContainText('choose the basket');
  await press('Enter');
  await expect(pane.getByText('The basket it is.')).toBeInViewport({ ratio: 1 });
  await expect(pane.getByText(/win\?/)).toBeInViewport({ ratio: 1 });
  expect(card.talk.prompts.slice(2)).toEqual(['choose the basket']);
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+u');
  await expect(standing).toHaveText('You have control');
  await page.keyboard.insertText('hunter2-never-sent');
  await expect(pane).toContainText('hunter2-never-sent');
  await expectAccessible(page);
  const onHost = await terminalOf(steward, card);
  expect(onHost.show('#{pane_width}x#{pane_height} #{session_windows} #{session_attached}')).toBe('160x50 1 0');

  await steward.api('PATCH', '/projects/shop/settings', { shipContent: false });
  await expect(sheet).toContainText('The terminal stays on the host');
  await expect(pane).toBeHidden();
  const filesWith = (text) => spawnSync('grep', ['-rlsF', text, steward.home], { encoding: 'utf8' }).stdout;
  expect([filesWith('Took control of the terminal') !== '', filesWith('hunter2')]).toEqual([true, '']);

  await steward.api('PATCH', '/projects/shop/settings', { shipContent: true });
  await page.goto(`${steward.url}/fleet`);
  await press('Details of cart:0.0');
  await expect(pane).toContainText('The cart is tidy.');
  await expect(page.getByRole('button', { name: 'Take control' })).toBeHidden();
  await pane.click();
  await page.keyboard.type('1234\n');
  await expectAccessible(page);
  expect(ownTmux('capture-pane', '-p', '-t', 'cart:')).not.toContain('1234');
  expect([slotTalk.prompts.length, ownTmux('display', '-pt', 'cart:', '#{pane_width}')]).toEqual([1, '90\n']);
});
