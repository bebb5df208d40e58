import { expect, test } from '../steward.fixture.ts';
import { addDrafts, button } from './page.fixture.ts';

async function chooseType(page, name) {
  await button(page, 'More filters').click();
  await page.getByRole('menuitem', { name: 'Type' }).click();
  await page.getByRole('menuitemradio', { name }).click();
}

test('activity is paged and filtered, all in the address', async ({ steward, owner: page }) => {
  await steward.addProject();
  const [first] = await addDrafts(
    steward,
    Array.from({ length: 52 }, (_, index) => `Draft ${index + 1}.`),
  );
  const entries = page.getByRole('list', { name: 'Activity' }).getByRole('listitem');
  await page.goto(`${steward.url}/activity`);

  await chooseType(page, 'Cards');
  await expect(button(page, 'Remove filter Type: Cards')).toBeVisible();
  await expect(entries).toHaveCount(50);
  await button(page, 'Older').click();
  await expect(page).toHaveURL(/before=/);
  await page.reload();
  await expect(entries).toHaveText([/Draft 2\./, /Draft 1\./]);
  await expect(button(page, 'Older')).toBeDisabled();
  await button(page, 'Newer').click();
  await expect(entries.first()).toContainText('Draft 52.');

  await page.getByLabel('Project', { exact: true }).selectOption('shop');
  await page.getByRole('searchbox').fill('Draft 17');
  await expect(entries).toHaveText([/Draft 17\./]);
  await chooseType(page, 'Needs you');
  await expect(page).toHaveURL(`${steward.url}/activity?project=shop&search=Draft+17&type=steward&event=needs_you`);
  await button(page, 'Clear filters').click();
  await expect(page.getByRole('searchbox')).toBeEmpty();
  await expect(entries).toHaveCount(50);

  await page.goto(`${steward.url}/activity?card=${first.id}`);
  await expect(entries).toHaveText([/Draft 1\./]);
  await steward.api('PATCH', `/tasks/${first.id}`, { title: 'Renamed' });
  await entries.getByRole('link', { name: 'Renamed' }).first().click();
  await expect(page.getByRole('dialog', { name: 'Renamed' })).toBeVisible();
});
