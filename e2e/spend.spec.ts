import { readFileSync } from 'node:fs';
import { bash, fail, finish, hold, say } from '@steward/testkit';
import { openSheet, tileIn } from './board.fixture.ts';
import { expect, test } from './steward.fixture.ts';

/** Where it is about noon, so that the journey never meets midnight. These zones' signs are reversed. */
const shift = new Date().getUTCHours() - 12;
const NOON_ZONE = `Etc/GMT${shift < 0 ? '' : '+'}${shift}`;

test('a spent budget holds back a nudge, a card and a run until it is raised, and the Spend page adds it up', async ({
  steward,
  owner: page,
}) => {
  await steward.addProject();
  const go = (path) => page.goto(steward.url + path);
  await steward.json('spend', 'ceiling', '--usd', '100', '--zone', NOON_ZONE);
  await go('/p/shop/settings/budget');
  const budget = page.getByRole('form', { name: 'Budget' });
  await budget.getByLabel('Dollars a day').fill('lots');
  await budget.getByRole('button', { name: 'Save budget' }).click();
  await expect(budget.getByRole('alert')).toContainText('must be dollars');
  await budget.getByLabel('Dollars a day').fill('$0.01');
  await budget.getByRole('button', { name: 'Save budget' }).click();
  await expect(page.getByRole('listitem', { name: 'Today' })).toContainText('$0.00 of $0.01');

  // Each reply costs $0.0033, so the third passes 80% and the fourth 100%.
  const fourth = hold(bash('true'));
  const steps = [bash('true'), bash('true'), bash('true'), fourth, fail(500), finish('Fixed.'), say('Bye.')];
  const stuck = await steward.runCard('Fix login', steps, { model: 'sonnet', permissionMode: 'acceptEdits' });
  await expect(page.getByRole('listitem', { name: 'Today' })).toContainText('99% used');
  fourth.release();
  await expect(page.getByRole('listitem', { name: 'Today' })).toContainText('Spent');
  const queued = await steward.runCard('Add totals', [finish('Added.')], { agent: 'codex' });
  await go('/p/shop');
  await expect(tileIn(page, 'Working', queued)).toContainText('Queued · the daily budget is spent');
  await expect(tileIn(page, 'Needs you', stuck)).toContainText('daily budget is spent');
  await expect(page.getByRole('alert').filter({ hasText: 'needs you' })).toHaveCount(0);
  await expect(page.getByRole('link', { name: 'See it on Spend' })).toBeVisible();
  expect(await steward.run(['run', '--project', 'shop', '--kind', 'plan', '--', 'true'])).toMatchObject({
    exitCode: 75,
  });
  expect(await steward.json('incidents')).toContainEqual(expect.objectContaining({ kind: 'budget', subject: 'shop' }));
  expect([stuck.talk.prompts.length, queued.talk.prompts.length]).toEqual([1, 0]);
  expect((await steward.api('GET', '/notifications')).entries).toHaveLength(2);
  await go('/');
  await expect(page.getByRole('region', { name: 'Needs you' })).toContainText('No new work starts in shop');

  await steward.json('project', 'set', 'shop', 'budgetUsd=12.50');
  await expect(page.getByRole('region', { name: 'Needs you' })).toContainText('Unpriced usage in shop');
  await go('/p/shop');
  for (const card of [stuck, queued]) await expect(tileIn(page, 'Review', card)).toBeVisible();
  const sheet = await openSheet(page, stuck);
  await sheet.getByRole('tab', { name: 'Timeline' }).click();
  await expect(sheet.getByRole('listitem', { name: 'Round 1' })).toContainText('$0.0198');

  await go('/spend?days=7');
  await expect(page.getByRole('status').first()).toContainText('$0.0198 plus unpriced');
  await page.getByRole('table', { name: 'By model' }).getByRole('link', { name: 'Add a price' }).click();
  await page.getByLabel('Input').fill('10');
  await page.getByLabel('Output').fill('50');
  await page.getByRole('button', { name: 'Save price' }).click();
  await expect(page.getByRole('table', { name: 'The owner’s prices' })).toContainText('gpt-');
  await page.getByRole('link', { name: 'Usage' }).click();
  await expect(page.getByRole('table', { name: 'Costliest cards' }).getByRole('rowheader')).toHaveText([
    /Add totals/,
    /Fix login/,
  ]);
  await expect(page.locator('.recharts-bar-rectangle path')).toHaveCount(2);
  await page.getByRole('radio', { name: 'Tokens' }).click();
  await expect(page).toHaveURL(/unit=tokens/);
  expect(await steward.json('incidents')).toEqual([]);

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Export CSV' }).click();
  const row = ',1,Fix login,1,claude-sonnet-5-6,6000,300,18000,1200,0,25500,19800,0.019800,false';
  expect(readFileSync(await (await download).path(), 'utf8')).toContain(row);
  expect((await steward.run(['spend', '--csv'])).stdout).toContain(row);

  const { billing } = steward;
  const today = new Date().toISOString().slice(0, 10);
  billing.charge('anthropic', today, 0.02);
  await page.getByRole('link', { name: 'Bills' }).click();
  await page.getByRole('link', { name: 'Add a key for Anthropic' }).click();
  await page.getByLabel('Admin key', { exact: true }).fill(billing.anthropic.key);
  await page.getByRole('button', { name: 'Save key' }).click();
  await expect(page.getByRole('region', { name: 'Anthropic' })).toContainText('Billed $0.0002 (1%) more');
  billing.charge('anthropic', today, 0.01);
  await page.getByRole('button', { name: 'Check now' }).click();
  await expect(page.getByRole('region', { name: 'Anthropic' })).toContainText('Billed $0.0102 (52%) more');
  await steward.run(['spend', 'key', 'openai'], { input: `${billing.openai.key}\n` });
  await expect(page.getByRole('region', { name: 'OpenAI' })).toContainText('(100%) less than estimated');

  const { stdout } = await steward.run(['spend']);
  expect(stdout).toMatch(/shop #1 Fix login +25,500 +\$0\.0198/);
  expect(stdout).toContain('Billed $0.0102 (52%) more than estimated');
  expect((await steward.run(['task', 'show', stuck.id])).stdout).toContain('$0.0198 · 25.5K tokens');
});
