import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bash, finish } from '@steward/testkit';
import { DESKTOP, expectAccessible, PHONE } from './accessible.fixture.ts';
import { button } from './screens/page.fixture.ts';
import { expect, test } from './steward.fixture.ts';

test('permission prompts are answered by key, from Telegram and by thumb, each under a name', async ({
  steward,
  owner: page,
}) => {
  const { bot } = steward.telegram;
  const ann = bot.person('Ann');
  const told = (words) => ann.chat.messages.findLast(({ text }) => text.includes(words));
  await steward.addProject();
  const made = (name) => join(steward.sandbox.root, name);
  const commands = [
    `touch ${made('first')} && echo '<b>made</b>'`,
    `touch ${made('second')}`,
    `touch ${made('third')}`,
  ];
  const card = await steward.runCard('Make files', [...commands.map(bash), finish('Done.')], {
    permissionMode: 'manual',
  });
  await steward.api('PUT', '/telegram/bot', { token: bot.token });
  ann.open((await steward.api('POST', '/telegram/link')).url);
  const request = page.getByRole('group', { name: 'Permission request' });
  await page.setViewportSize(DESKTOP);
  await page.goto(`${steward.url}/needs-you`);

  await test.step('where content is not shipped, the details give why, the switch and the command', async () => {
    const note = page.getByRole('note');
    await expect(note).toContainText('The request stays on the host');
    await expect(note).toContainText(`steward task attach ${card.id}`);
    await expect(page.getByRole('main')).not.toContainText('touch');
    await button(note, 'Ship session content').click();
    await button(page, 'Ship it').click();
  });

  await test.step('the exact request is shown, and two keys approve it once', async () => {
    await expect(request).toContainText(commands[0]);
    await expect(button(request, /^Approve once/)).toBeEnabled();
    await expectAccessible(page);
    await page.keyboard.press('Shift+A');
    await expect(request).toContainText('Let it do this, once?');
    await page.keyboard.press('Shift+D');
    await expect(button(request, /^Approve once/)).toBeEnabled();
    await page.keyboard.press('Shift+A');
    await expect(button(request, /^Yes, approve/)).toBeEnabled();
    expect(existsSync(made('first'))).toBe(false);
    await page.keyboard.press('Shift+Y');
    await expect(page.locator('li[aria-current]')).toHaveCount(0);
    await expect.poll(() => existsSync(made('first'))).toBe(true);
  });

  await test.step('Telegram approves the next, and its button does not reach the one after', async () => {
    await expect.poll(() => told(commands[1])?.buttons ?? []).toContain('Approve once');
    const message = { ...told(commands[1]) };
    expect(await ann.press(message, 'Approve once')).toBe('Approved once.');
    await expect.poll(() => told(commands[2])).toBeDefined();
    expect(await ann.press(message, 'Approve once')).toMatch(/^That no longer applies/);
  });

  await test.step('on a phone the last is denied, and the card’s timeline says who gave each answer', async () => {
    await page.setViewportSize(PHONE);
    await page.goto(told(commands[2]).links[0].url);
    await expect(request).toContainText(commands[2]);
    await expect(button(request, 'Deny')).toBeEnabled();
    await expectAccessible(page);
    await button(request, 'Deny').click();
    const sheet = page.getByRole('dialog');
    await expect(sheet).toContainText(/Denied · needs you.*Owner denied its request/);
    expect(['second', 'third'].map((name) => existsSync(made(name)))).toEqual([true, false]);

    await sheet.getByRole('tab', { name: 'Timeline' }).click();
    await expect(sheet.getByRole('listitem').filter({ hasText: /(Approved|Denied) a permission/ })).toContainText([
      /Owner/,
      /Owner/,
      /Owner/,
    ]);
  });
});
