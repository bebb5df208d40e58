import { leftoversIn } from '../apps/cli/demo/leftovers.fixture.ts';
import { DESKTOP, expectAccessible, PHONE } from './accessible.fixture.ts';
import { expect, test } from './steward.fixture.ts';

/** The night as the demo's agents really spent it, by mouse, by keyboard and as text. */
async function readTheTimeline(page) {
  const rows = page.getByRole('list', { name: 'Timeline', exact: true }).getByRole('link');
  const row = (title) => rows.filter({ hasText: title });
  const signsOf = (title) =>
    expect.poll(() =>
      row(title)
        .locator('[data-state]')
        .evaluateAll((signs) => signs.map(({ dataset }) => dataset.state).join(' ')),
    );
  await expect(page.getByRole('heading', { name: 'Your time away' })).toBeVisible();
  await expect(rows).toHaveCount(7);
  await signsOf('Apply discount codes').toBe('working');
  await signsOf('Round tax').toMatch(/^working stuck action( working)?$/);
  await signsOf('Export orders').toMatch(/^working stuck action( working)?$/);
  await signsOf('Ship large orders').toBe('working waiting');
  await signsOf('2019 coupon table').toMatch(/^working (stuck )?waiting$/);
  await expect(page.getByRole('region', { name: 'Healed without a person' })).toContainText(
    /67% 2 of 3 incidents.*Healed 2.*Needed a person 1/,
  );
  const lost = page.getByRole('region', { name: 'Time lost to stalls' });
  for (const cause of [/API error \d/, /Session ended \d/, /Permission prompt \d/])
    await expect(lost).toContainText(cause);

  await row('Round tax').locator('[data-state=action]').hover();
  await expect(row('Round tax')).toContainText(/Steward: nudged 1\/2.*Stuck for .*API error/);
  await row('Ship large orders').press('ArrowRight');
  await page.keyboard.press('ArrowRight');
  await expect(row('Ship large orders')).toContainText(/Waiting for .*Question · The brief does not say/);
  await expectAccessible(page);
  await page.setViewportSize(PHONE);
  await expectAccessible(page);

  await page.getByRole('radio', { name: 'Text' }).click();
  const text = page.getByRole('list', { name: 'Timeline as text' });
  await expect(text).toContainText(/Export orders as CSV.*Steward: resumed 1\/2/);
  await text.getByRole('link', { name: 'Export orders' }).click();
  await expect(page.getByRole('dialog')).toContainText('Export orders as CSV');
}

test('the first-run page starts a demo, whose agents heal, ask and finish, and which ends without a trace', async ({
  owner: page,
  steward,
}) => {
  test.slow();
  await page.setViewportSize(DESKTOP);
  await page.getByRole('button', { name: 'Start the demo' }).click();
  const banner = page.getByRole('complementary', { name: 'Demo' });
  await expect(banner).toContainText(/The agents and their spend are scripted.*It ends at/, { timeout: 120_000 });
  const demo = new URL(page.url()).origin;
  const api = async (path, data?) =>
    (await page.request.fetch(`${demo}/api/v1${path}`, { method: data ? 'POST' : 'GET', data })).json();
  const card = async (number) => api(`/tasks/${(await api('/tasks')).find((one) => one.number === number).id}`);
  const summaryOf = (number) => expect.poll(async () => (await card(number)).rounds.at(-1)?.candidate?.summary ?? '');

  expect(new URL((await steward.api('POST', '/demo')).signInUrl).origin).toBe(demo);
  expect((await api('/projects', { path: steward.sandbox.root })).message).toMatch(/takes no other/);

  await page.goto(`${demo}/digest`);
  const digest = page.getByRole('main');
  await expect(digest).toContainText(/Round tax once per order.*nudged 1\/2 · the work moved again/);
  await expect(digest).toContainText(/Export orders as CSV.*resumed 1\/2 · the work moved again/);
  await expect(digest).toContainText(/Apply discount codes at checkout.*Finished, proven/);
  await expect(digest).toContainText('Should shipping be free from $50, or from $75?');
  await page.goto(demo);
  await readTheTimeline(page);

  const mine = await api('/tasks', { project: 'demo-shop', title: 'Paint it blue' });
  const [discounts, shipping, coupons] = await Promise.all([1, 4, 5].map(card));
  expect(discounts.proof).toMatchObject({ outcome: 'proven', iterations: 2 });
  await api(`/tasks/${shipping.id}/answer`, { text: 'From $75' });
  await api(`/tasks/${discounts.id}/feedback`, { text: 'Take the tax off too.' });
  const { prompt } = await api(`/tasks/${coupons.id}/prompt`);
  expect(prompt).toMatchObject({ text: expect.stringContaining('git rm -r legacy'), choices: ['approve', 'deny'] });
  await api(`/tasks/${coupons.id}/prompt`, { promptId: prompt.promptId, choice: 'approve' });
  await page.goto(demo);
  await expect(banner).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(PHONE.height);

  await summaryOf(4).toContain('free from $75');
  await summaryOf(5).toContain('so it is deleted');
  await summaryOf(1).toContain('wrote your feedback down');
  await summaryOf(mine.number).toContain('one of the demo’s scripted agents');
  expect((await api('/sessions')).filter(({ type }) => type === 'slot')).toHaveLength(1);

  await banner.getByRole('button', { name: 'End demo' }).click();
  await expect(page.getByRole('button', { name: 'Start the demo' })).toBeVisible();
  expect(page.url()).toBe(`${steward.url}/`);
  expect(await page.context().cookies()).toHaveLength(1);
  await expectAccessible(page);
  await page.setViewportSize(DESKTOP);
  await expectAccessible(page);
  await expect.poll(() => leftoversIn(steward.sandbox)).toEqual([]);
  expect(await steward.api('GET', '/projects')).toEqual([]);
});
