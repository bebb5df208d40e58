import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { ask, bash, fail, finish, startFakeChat } from '@steward/testkit';
import { commitFile } from './board.fixture.ts';
import { expect, test } from './steward.fixture.ts';

const SUMMARY = 'Add totals needs a currency from you. <b>Fix login</b> is ready for review.';

test.use({ timezoneId: 'Asia/Tokyo' });

test('a night away: the bedtime check, a kill, and one digest in three places', async ({ steward, owner: page }) => {
  const smallModel = await startFakeChat();
  smallModel.script(SUMMARY);
  await steward.addProject();
  // Hours away, so that no daily digest falls inside the journey.
  const digestTime = new Date(Date.now() + 15 * 3_600_000).toISOString().slice(11, 16);
  await steward.json('project', 'set', 'shop', `digestTime=${digestTime}`);
  appendFileSync(join(steward.home, 'runner.yaml'), `smallModel: { url: "${smallModel.url}", model: tiny }\n`);
  const ann = steward.telegram.bot.person('Ann');
  await steward.api('PUT', '/telegram/bot', { token: steward.telegram.bot.token });
  ann.open((await steward.api('POST', '/telegram/link', {})).url);
  await expect.poll(() => ann.chat.messages).toHaveLength(1);
  const away = page.getByRole('switch', { name: 'Away' });

  await test.step('the browser tells its zone, and Account changes it', async () => {
    await page.goto(`${steward.url}/account`);
    await expect(page.getByLabel('Your zone')).toHaveValue('Asia/Tokyo');
    await page.getByLabel('Your zone').selectOption('Asia/Seoul');
    await page.getByRole('button', { name: 'Save time zone' }).click();
    await expect.poll(async () => (await steward.api('GET', '/me')).zone).toBe('Asia/Seoul');
  });

  await test.step('switching away on runs the check that doctor prints', async () => {
    await page.setViewportSize({ width: 390, height: 800 });
    await page.goto(`${steward.url}/p/shop`);
    await expect(away).toBeInViewport({ ratio: 1 });
    await away.press('Space');
    const check = page.getByRole('dialog', { name: 'Bedtime check' });
    await expect(check).toContainText('All set');
    const checks = await steward.json('doctor');
    expect(checks.map(({ name }) => name).join()).toMatch(
      /^Runner .*Claude Code,Disk,.*Budget.*Telegram.*Waiting on you$/i,
    );
    await expect(check.getByRole('listitem')).toContainText(checks.map(({ name }) => name));
    await check.getByRole('button', { name: 'Done' }).click();
    await expect(away).toBeChecked();
  });

  const fixed = await steward.runCard('Fix login', [fail(500), bash(commitFile('login.txt')), finish('Fixed it.')]);
  const asking = await steward.runCard('Add totals', [ask('Which currency?')]);
  await expect
    .poll(async () => [(await fixed.show()).status, (await asking.show()).status])
    .toEqual(['review', 'waiting']);

  await test.step('doctor fails on what waits, and without Steward still checks the host', async () => {
    expect(await steward.run(['doctor'])).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/FAIL +Waiting on you +#2 Add totals/),
    });
    await steward.stop('SIGKILL');
    const { exitCode, stdout } = await steward.run(['doctor']);
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/^FAIL +Steward +Cannot reach.*\nok +Programs.*\nok +Claude Code +Logged in/);
    // A lapse of under five seconds is not recorded.
    await page.waitForTimeout(2000);
    await steward.start();
  });

  await test.step('switching it off shows that time, and sends it', async () => {
    await page.goto(steward.url);
    await away.click();
    await expect(page).toHaveURL(/\/digest\/\w+$/);
    const article = page.getByRole('article', { name: 'Digest of shop' });
    await expect.poll(() => ann.chat.messages.at(-1).text).toContain('While you were away');
    const message = ann.chat.messages.at(-1);
    const printed = (await steward.run(['digest', '--project', 'shop'])).stdout;
    const order =
      /While you were away.*Done.*Fix login.*Stuck and why.*nudged 1\/2.*Waiting on you.*Which currency\?.*Spend.*tokens.*1 fix made.*nobody was watching for .*Steward was not running/s;
    for (const text of [await article.textContent(), message.text, printed]) {
      expect(text).toMatch(order);
      expect(text).toContain(SUMMARY);
    }
    expect(message.silent).toBe(false);
    expect(printed).toContain(`${steward.url}/p/shop?card=${asking.id}`);
    expect(smallModel.requests).toHaveLength(1);
    await expect
      .poll(async () => (await steward.json('digest', '--project', 'shop', '--preview')).spend.models)
      .toContainEqual(expect.objectContaining({ model: 'tiny', totalTokens: 320 }));

    await article.getByRole('link', { name: /Add totals/ }).click();
    await expect(page.getByRole('dialog')).toContainText('Which currency?');
  });

  await test.step('earlier ones can be browsed', async () => {
    await steward.json('away', 'on');
    const [later] = (await steward.json('away', 'off')).digests;
    expect(later).toMatchObject({ done: [], summary: null, receipt: { unwatched: [] } });
    const [, earlier] = await steward.json('digest', '--list');
    expect((await steward.json('digest', earlier.id)).summary).toBe(SUMMARY);
    await page.goto(steward.url);
    await page.getByRole('link', { name: 'Digest', exact: true }).click();
    await expect(page.getByRole('article')).toContainText([/DoneNothing/, SUMMARY]);
  });
  await smallModel.close();
});
