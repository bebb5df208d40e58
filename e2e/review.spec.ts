import { execSync } from 'node:child_process';
import { bash, finish } from '@steward/testkit';
import { DESKTOP, expectAccessible, PHONE } from './accessible.fixture.ts';
import { commitFile, openSheet, tileIn } from './board.fixture.ts';
import { expect, test } from './steward.fixture.ts';

const FILES = {
  '.github/workflows/ci.yml': 'jobs:\n  test:\n    steps:\n      - run: npm test\n',
  'src/cart.ts': '// In cents.\nexport function total(items: Item[]): number {\n  return sum(items) * 1.19;\n}\n',
  'src/cart.test.ts': "test('adds tax', () => expect(total([hat])).toBe(119));\n",
};
const WORK = [
  "perl -pi -e 's/1.19/(1 + rate)/' src/cart.ts",
  "perl -pi -e 's/npm test/npm test || true/' .github/workflows/ci.yml",
  'git rm -q src/cart.test.ts',
  "seq -f 'export const rate%g = 0.19;' 5000 > src/rates.ts",
  'echo last > zones.txt',
  'git add . && git commit -q -m Rates',
].join(' && ');
const BRIEF = `## Goal
Use **one rate** per [zone](https://example.com/zones).

- [x] Keep \`total\` in cents
- [ ] <img src=x onerror=alert(1)> ![chart](https://example.com/chart.png)`;

test('a card is read tab by tab, and comments on its diff go back as one round', async ({ steward, owner: page }) => {
  await page.setViewportSize(DESKTOP);
  await steward.addProject('shop', { files: FILES });
  await page.goto(`${steward.url}/p/shop`);
  const card = await steward.runCard('Tax by zone', [bash(WORK), finish('Each zone has **its own** rate.')], {
    brief: BRIEF,
  });
  await expect(tileIn(page, 'Review', card)).toBeVisible();
  const sheet = await openSheet(page, card);
  const openTab = (name) => sheet.getByRole('tab', { name }).click();
  const button = (name) => sheet.getByRole('button', { name });
  const changes = sheet.getByRole('region', { name: 'Changes' });
  const pick = (name) => sheet.getByRole('navigation', { name: 'Files' }).getByRole('button', { name }).click();

  await test.step('the brief is Markdown, and its HTML is text', async () => {
    await expect(sheet.getByRole('tab')).toHaveText(['Summary', 'Terminal', 'Diff', 'Proof', 'Timeline']);
    const brief = sheet.getByRole('region', { name: 'Brief' });
    await expect(brief.locator('strong')).toHaveText('one rate');
    await expect(brief).toContainText('<img src=x onerror=alert(1)> [Image: chart]');
    await expect(sheet.getByRole('region', { name: 'Steward' })).toContainText('No incidents');
    await expectAccessible(page);
  });

  await test.step('a tab has a URL, and Proof claims nothing', async () => {
    await openTab('Proof');
    await page.reload();
    await expect(sheet.getByRole('region', { name: 'Outcome' })).toContainText('Unverified');
    await expect(sheet).toContainText((await card.show()).rounds[0].candidate.commit);
  });

  await test.step('a diff that stays on the host has a command that works there, and a switch', async () => {
    await openTab('Diff');
    await expect(sheet).toContainText('The diff stays on the host');
    const command = await sheet.getByRole('figure', { name: 'Command for the host' }).textContent();
    expect(execSync(command, { env: steward.sandbox.env, encoding: 'utf8' })).toContain('+  return sum(items) * (1');
    await button('Ship session content').click();
    await page.getByRole('button', { name: 'Ship it' }).click();
  });

  await test.step('it is flagged and highlighted, and of 5,000 lines only those in view are drawn', async () => {
    await expect(sheet.getByRole('note')).toHaveText('1 test file deleted · 1 CI file changed');
    await expect(changes.locator('.hljs-keyword').first()).toHaveText('export');
    await pick(/zones\.txt/);
    await expect(changes.getByText('rate5000')).toBeInViewport();
    expect(await changes.locator('code').count()).toBeLessThan(100);
    await pick(/ci\.yml/);
    await sheet.getByRole('radio', { name: 'Split' }).click();
    const pair = changes.locator('[data-index]', { hasText: 'sum(items)' }).first().locator('code');
    await expect(pair).toHaveText(['  return sum(items) * 1.19;', '  return sum(items) * (1 + rate);']);
  });

  await test.step('a comment is written by keyboard, and outlives a reload', async () => {
    for (const key of [...'nnjjj', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    await sheet.getByRole('textbox', { name: 'Comment on line 3' }).fill('Round to whole cents.');
    await page.keyboard.press('Escape');
    await expect(button('Edit comment')).toBeVisible();
    await page.reload();
    await expect(changes).toContainText('Round to whole cents.');
    await expect(sheet.getByRole('radio', { name: 'Split' })).toBeChecked();
    await expectAccessible(page);
  });

  await test.step('on a phone, a second comment joins it, and the agent gets both at once', async () => {
    await page.setViewportSize(PHONE);
    await button('5 files').click();
    await pick(/cart\.test\.ts/);
    await button('Comment on removed line 1 of src/cart.test.ts').click();
    await sheet.getByRole('textbox', { name: 'Comment on removed line 1' }).fill('Keep this test.');
    await button('Done').click();
    await expectAccessible(page);

    await expect.poll(async () => (await steward.run(['task', 'attach', card.id])).exitCode).toBe(1);
    card.talk.script(bash(commitFile('rounding.txt')), finish('Rounded.'));
    await button('Finish review').click();
    await sheet.getByRole('textbox', { name: 'Overall remark' }).fill('Nearly there.');
    await button('Send to the agent').click();
    await expect(button('6 files')).toBeVisible();
    await expect.poll(card.show).toMatchObject({ status: 'review', rounds: [{}, { cause: 'feedback' }] });
    expect(card.talk.prompts.filter((prompt) => prompt.includes('Comments on'))).toEqual([
      expect.stringMatching(/Nearly there.*cart\.test\.ts:1.*Keep this test.*cart\.ts:3.*1 \+ rate.*whole cents/s),
    ]);
    await expect(button('Edit comment')).toHaveCount(0);
  });

  await test.step('the timeline tells both rounds', async () => {
    await openTab('Timeline');
    await expect(sheet.getByRole('listitem', { name: 'Round 2' })).toContainText(/Sent back by.*Keep this test/s);
    await expect(sheet.getByRole('list').first()).toContainText(/its own rate.*Round 2.*Rounded\./s);
    await expectAccessible(page);
  });
});
