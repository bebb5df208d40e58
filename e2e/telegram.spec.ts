import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ask, bash, fail, finish, hold, say } from '@steward/testkit';
import { commitFile } from './board.fixture.ts';
import { expect, test } from './steward.fixture.ts';

test('a card is seen through from Telegram, past a 429, a restart and a blocked bot', async ({
  steward,
  owner: page,
}) => {
  const { bot } = steward.telegram;
  const ann = bot.person('Ann');
  const told = (words) => ann.chat.messages.filter(({ text }) => text.includes(words));
  const hear = async (words) => {
    await expect.poll(() => told(words), { intervals: [100] }).toHaveLength(1);
    return told(words)[0];
  };
  const botRow = page.getByRole('listitem', { name: 'Bot' });
  const chatRow = page.getByRole('listitem', { name: 'Your chat' });

  await steward.addProject();
  await steward.api('PATCH', '/projects/shop/settings', { nudge: false });
  const [failure, recovery] = [hold(fail(500)), hold(bash(commitFile('login.txt')))];

  await test.step('the owner pastes the token, links their account and sends a test', async () => {
    await page.goto(`${steward.url}/channels`);
    await page.getByLabel('Bot token').fill('123:mistyped');
    await page.keyboard.press('Enter');
    await expect(botRow).toContainText('Telegram does not know this token');
    await page.getByLabel('Bot token').fill(bot.token);
    await page.keyboard.press('Enter');
    await expect(botRow).toContainText('@steward_test_bot');

    await page.getByRole('button', { name: 'Link Telegram' }).click();
    ann.open(await page.getByRole('link', { name: 'Open in Telegram' }).getAttribute('href'));
    await expect(chatRow).toContainText('@ann');
    await chatRow.getByRole('button', { name: 'Send a test' }).click();
    await hear('this channel works');
  });

  const card = await steward.runCard('Fix <login>', [
    ask('Which port?'),
    say('Waiting.'),
    failure,
    recovery,
    finish('Done.'),
  ]);

  await test.step('a question arrives, and a reply answers it', async () => {
    ann.reply(await hear('Which port?'), 'Use 8080');
    await hear('Answered Fix <login>.');
    await expect.poll(() => card.talk.prompts.at(-1)).toContain('Use 8080');
  });

  await test.step('an escalation and a command outlast a 429 and a restart', async () => {
    bot.fail('sendMessage', { status: 429, times: Infinity });
    failure.release();
    await expect.poll(() => bot.calls.some(({ status }) => status === 429)).toBe(true);
    await steward.stop();
    bot.heal();
    ann.send('/status');
    await steward.start();
    await hear('1 waiting on you');
  });

  await test.step('a button acts once, and recovery edits the message', async () => {
    const escalations = () => ann.chat.messages.filter(({ text }) => text.includes('API error on'));
    await expect.poll(escalations).toMatchObject([{ silent: false }]);
    const [message] = escalations();
    const asItWas = { ...message };
    expect(message.links[0].url).toContain(`${steward.url}/p/shop`);
    const count = ann.chat.messages.length;

    expect(await ann.press(asItWas, 'Continue')).toBe('Told it to continue.');
    expect(await ann.press(asItWas, 'Continue')).toMatch(/nothing (more )?was done/);
    recovery.release();
    await expect.poll(() => message.text).toContain('moved again');
    expect([message.buttons, ann.chat.messages.length, card.talk.prompts.length]).toEqual([[], count, 3]);
  });

  await test.step('a group is added from the project’s settings', async () => {
    const group = bot.group('Night shift');
    await page.goto(`${steward.url}/p/shop/settings/channels`);
    await page.getByRole('button', { name: 'Add a Telegram group' }).click();
    const link = page.getByRole('link', { name: 'Choose a group in Telegram' });
    ann.open(await link.getAttribute('href'), group);
    await expect(page.getByRole('main')).toContainText('Night shift');
    await expect(link).toBeHidden();
  });

  await test.step('a blocked bot and a 409 show in the web app, and clear by themselves', async () => {
    await page.goto(`${steward.url}/channels`);
    ann.removeBot();
    await expect(chatRow).toContainText('@steward_test_bot is blocked in this chat');
    ann.addBot();
    await expect(chatRow).not.toContainText('Failing');

    const banner = page.getByRole('alert').filter({ hasText: 'The Telegram bot is failing' });
    bot.updates.setWebhook(true);
    await expect(banner).toContainText('has a webhook');
    bot.heal();
    await expect(banner).toBeHidden();
  });

  expect(readFileSync(join(steward.home, 'logs/steward.log'), 'utf8')).not.toContain(bot.token.split(':')[1]);
});
