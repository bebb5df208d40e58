import { ask, finish, say } from '@steward/testkit';
import { DESKTOP, expectAccessible, PHONE } from './accessible.fixture.ts';
import { button, column, titlesIn } from './screens/page.fixture.ts';
import { expect, test } from './steward.fixture.ts';

const paste = (field, text) =>
  field.evaluate((input, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);

test('a morning is cleared by key and by thumb, and work is filed and found among 1,000 cards', async ({
  steward,
  owner: page,
}) => {
  await steward.addProject();
  await steward.addProject('blog');
  await steward.api('POST', '/pause', { project: 'blog' });
  const proposed = {};
  for (const title of ['Alpha', 'Bravo', 'Charlie', 'Delta', 'Echo', 'Foxtrot']) {
    proposed[title] = await steward.api('POST', '/tasks', { project: 'blog', title, propose: true });
  }
  const steps = [ask('**Red** or <b>blue</b>?'), say('Waiting.'), finish('Made it blue.')];
  const asking = await steward.runCard('Fix login', steps);
  const statusOf = async (title) => (await steward.api('GET', `/tasks/${proposed[title].id}`)).status;
  const row = (title) => page.getByRole('listitem', { name: title });
  const current = page.locator('main li[aria-current]');
  const dialog = page.getByRole('dialog');
  const { keyboard } = page;
  await page.setViewportSize(DESKTOP);
  await page.goto(`${steward.url}/needs-you`);

  await test.step('one count is in the navigation, the title and the icon', async () => {
    await expect(page).toHaveTitle('(7) Needs you · Steward');
    await expect(page.getByRole('link', { name: 'Needs you 7 waiting on you' })).toBeVisible();
    await expect(page.locator('link[rel=icon]').first()).toHaveAttribute('href', /^data:.*%3E7%3C/);
    await expect(row('Fix login')).toContainText('Red or <b>blue</b>?');
  });

  await test.step('a key misses an item that has left, and a held key acts once', async () => {
    await row('Alpha').getByRole('heading').click();
    await steward.api('POST', `/tasks/${proposed.Alpha.id}/reject`);
    await expect(current).toContainText('This wait is over');
    await keyboard.press('y');
    await keyboard.press('j');
    await expect(current).toHaveAccessibleName('#2 Bravo');
    for (let repeat = 0; repeat < 4; repeat++) await keyboard.down('y');
    await keyboard.up('y');
    await expect(page).toHaveTitle(/^\(5\)/);
    expect([await statusOf('Bravo'), await statusOf('Charlie')]).toEqual(['queued', 'proposed']);
  });

  await test.step('a change that fails rolls back', async () => {
    await page.route('**/confirm', (route) => route.abort(), { times: 1 });
    await button(row('Charlie'), 'Confirm').click();
    await expect(page.getByText('#3 Charlie: Steward cannot be reached')).toBeVisible();
    await expect(button(row('Charlie'), 'Confirm')).toBeVisible();
  });

  await test.step('several are handled at once, after a question, with an outcome each', async () => {
    for (const title of ['Fix login', 'Charlie']) await row(title).getByRole('checkbox').check();
    for (const key of ['j', 'x']) await keyboard.press(key);
    await expect(page.getByRole('region', { name: 'Selection' })).toContainText('3 selected');
    await expectAccessible(page);
    await keyboard.press('n');
    await button(page.getByRole('alertdialog', { name: 'Reject 2 cards?' }), 'Reject').click();
    await expect(page.getByRole('status', { name: 'Outcomes' })).toContainText(
      /Handled 2 of 3.*Fix login · Skipped.*Charlie · Rejected.*Delta · Rejected/,
    );
  });

  await test.step('the sheet opens in place, and the palette has its verbs', async () => {
    await button(row('Echo'), 'Open').click();
    await expect(dialog).toHaveAccessibleName('Echo');
    await keyboard.press('Control+k');
    await keyboard.type('confirm');
    await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['Confirm #5']);
    await keyboard.press('Enter');
    await expect.poll(() => statusOf('Echo')).toBe('queued');
    await button(dialog, 'Close').click();
    await expect(dialog).toBeHidden();
    await keyboard.press('?');
    await expect(dialog).toContainText('Continue');
    await expectAccessible(page);
    await keyboard.press('Escape');
    await expect(dialog).toBeHidden();
  });

  await test.step('a pasted list becomes cards in the chosen project', async () => {
    await keyboard.press('c');
    await dialog.getByRole('combobox', { name: 'Project', exact: true }).selectOption('shop');
    await paste(dialog.getByLabel('Title'), '- [ ] 50% off\r\n    Only on Fridays.\r\n2. Add totals\r\n');
    await expect(dialog.getByRole('list', { name: 'Preview' }).getByRole('listitem')).toHaveText([
      '50% offOnly on Fridays.',
      'Add totals',
    ]);
    await expectAccessible(page);
    await button(dialog, 'Save 2 to backlog').click();
    await expect(page.getByText('Made 2 cards in shop')).toBeVisible();
  });

  await test.step('on a phone, an answer survives a reload, and the inbox empties', async () => {
    await page.setViewportSize(PHONE);
    await row('Fix login').getByRole('textbox').fill('Blue, just like that');
    await page.reload();
    await expect(row('Fix login').getByRole('textbox')).toHaveValue('Blue, just like that');
    await expectAccessible(page);
    await button(page, 'Send answer').click();
    await button(row('Foxtrot'), 'Confirm').click();
    await expect(page.getByText('Nothing needs you')).toBeVisible();
    await expect(page.getByRole('region', { name: 'Review' })).toContainText('Made it blue.');
    await expect(page).toHaveTitle('Needs you · Steward');
    await expect(page.locator('link[rel=icon]').first()).toHaveAttribute('href', /icon\.svg/);
    expect((await asking.show()).rounds[0].questions[0].answer.text).toBe('Blue, just like that');
  });

  await test.step('the palette finds one card of 1,000, whose board has a column for the thumb', async () => {
    for (let from = 0; from < 1000; from += 100) {
      const cards = Array.from({ length: 100 }, (_, index) => ({ title: `Chore ${from + index + 1}` }));
      await steward.api('POST', '/projects/shop/tasks', { cards, draft: true, priority: from === 500 ? 1 : 0 });
    }
    await button(page, 'Command palette').click();
    await keyboard.type('0%');
    await expect(page.getByRole('option', { name: 'shop#' })).toHaveText(['50% offshop#2 · Backlog']);
    await expectAccessible(page);
    await keyboard.press('Enter');
    await expect(dialog).toContainText('Only on Fridays.');
    await button(dialog, 'Close').click();
    await expect(titlesIn(page, 'Review')).toBeInViewport();
    await button(page, '1,002 Backlog').click();
    await expect(titlesIn(page, 'Backlog').first()).toBeInViewport();
    await expectAccessible(page);
  });

  await test.step('the board draws only what is in sight, and still drags, searches and filters', async () => {
    await page.setViewportSize(DESKTOP);
    await page.getByRole('link', { name: '50% off' }).press('End');
    await expect(page.getByRole('link', { name: 'Chore 1000' })).toBeFocused();
    await expect(page.getByRole('link', { name: 'Chore 999' })).toBeInViewport();
    expect(await page.getByRole('article').count()).toBeLessThan(40);
    for (const [key, told] of [
      ['Space', 'Place 1002 of'],
      ['ArrowUp', 'Place 1001 of'],
      ['Space', 'Dropped'],
    ]) {
      await keyboard.press(key);
      await expect(page.getByRole('status').filter({ hasText: told })).toBeAttached();
    }
    await expect(titlesIn(page, 'Backlog').last()).toHaveText('Chore 999');
    await keyboard.press('/');
    await keyboard.type('chore 60');
    await page.getByLabel('Filter by priority').selectOption('high');
    await expect(page).toHaveURL(/(?=.*search=chore\+60)(?=.*priority=high)/);
    await expect(titlesIn(page, 'Backlog')).toHaveText([
      'Chore 557',
      'Chore 560',
      'Chore 597',
      'Chore 598',
      'Chore 599',
      'Chore 600',
    ]);
    await expect(column(page, 'Review')).toContainText('No card here matches.');
  });
});
