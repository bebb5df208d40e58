import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { finish } from '@steward/testkit';
import { openSheet } from '../board.fixture.ts';
import { expect, test } from '../steward.fixture.ts';
import { addDrafts, button, column, titlesIn } from './page.fixture.ts';

test('a first run leads from a path to a board, where cards are written, edited and deleted', async ({
  steward,
  owner: page,
}) => {
  const repository = steward.sandbox.makeRepository('shop', { trusted: false, files: { '.gitignore': '.env*\n' } });
  for (const file of ['.env', '.env.local']) writeFileSync(join(repository.path, file), 'KEY=1\n');

  await page.getByLabel('Repository path').fill(repository.path);
  await button(page, 'Continue').click();
  await expect(page.getByLabel('Project name')).toHaveValue('shop');
  await expect(page.getByLabel('Ship session content')).not.toBeChecked();
  await page.getByLabel('Copy .env.local').uncheck();
  await button(page, 'Add project').click();
  await expect(page).toHaveURL(`${steward.url}/p/shop`);
  await expect(page.getByText('does not trust this repository yet')).toBeVisible();
  expect(await steward.api('GET', '/projects/shop')).toMatchObject({
    settings: { shipContent: false },
    checkouts: [{ copy: ['.env'] }],
  });

  await button(page, 'New card').click();
  await page.getByLabel('Title').fill('x'.repeat(201));
  await expect(page.getByText('Title is longer than 200 characters.')).toBeVisible();
  await page.getByLabel('Title').fill('Fix login');
  await page.getByLabel('Brief').fill('Keep <b>this</b> as text.');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.keyboard.press('c');
  await button(page, 'Save to backlog').click();

  const sheet = await openSheet(page, { title: 'Fix login' });
  await expect(sheet.getByText('Keep <b>this</b> as text.')).toBeVisible();
  await button(sheet, 'Edit').click();
  await sheet.getByLabel('Title').fill('Fix sign-in');
  await steward.api('PATCH', `/tasks/${new URL(page.url()).searchParams.get('card')}`, { priority: 7 });
  await expect(sheet.getByLabel('Priority')).toHaveValue('7');
  await button(sheet, 'Save').click();
  await expect(sheet).toHaveAccessibleName('Fix sign-in');
  expect(await steward.api('GET', '/tasks')).toMatchObject([{ title: 'Fix sign-in', priority: 7 }]);

  await button(sheet, 'Delete').click();
  await button(page, 'Delete card').click();
  await expect(column(page, 'Backlog')).toContainText('No drafts.');
});

async function drag(page, title, target) {
  await page.getByRole('article', { name: title }).hover();
  await page.mouse.down();
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 8 });
}

/** Drops once the board has said where the card would land. */
async function dropWhenTold(page, words, drop) {
  await expect(page.getByRole('status').filter({ hasText: words })).toBeAttached();
  await drop();
}

test('dragging orders a column or runs a card, and any other drop is refused', async ({ steward, owner: page }) => {
  await steward.addProject();
  await addDrafts(steward, ['Alpha', 'Bravo', 'Charlie']);
  const savedOrder = async () => (await steward.api('GET', '/tasks')).map(({ title }) => title);
  const release = () => page.mouse.up();
  await page.goto(`${steward.url}/p/shop`);

  await drag(page, 'Charlie', page.getByRole('article', { name: 'Alpha' }));
  await dropWhenTold(page, 'Place 1 of 3', release);
  await expect(titlesIn(page, 'Backlog')).toHaveText(['Charlie', 'Alpha', 'Bravo']);
  await expect.poll(savedOrder).toEqual(['Charlie', 'Alpha', 'Bravo']);

  await drag(page, 'Alpha', column(page, 'Review'));
  await dropWhenTold(page, 'It cannot go here', release);
  await expect(page.getByRole('region', { name: 'Messages' })).toContainText('when its agent finishes');

  await page.getByRole('link', { name: 'Alpha' }).press('Space');
  await dropWhenTold(page, 'Place 2 of 3', () => page.keyboard.press('ArrowDown'));
  await dropWhenTold(page, 'Place 3 of 3', () => page.keyboard.press('Space'));
  await expect.poll(savedOrder).toEqual(['Charlie', 'Bravo', 'Alpha']);

  steward.model.conversation('Bravo').script(finish('Nothing to change.'));
  await drag(page, 'Bravo', column(page, 'Working'));
  await dropWhenTold(page, 'Dropping will run it', release);
  await expect(titlesIn(page, 'Review')).toHaveText(['Bravo']);
});

test('a lost connection shows a banner and rolls a change back, and every tab catches up', async ({
  steward,
  owner: page,
}) => {
  await steward.addProject();
  await addDrafts(steward, ['Alpha']);
  // With a stream each, these would use up the browser's six connections.
  const tabs = [page];
  while (tabs.length < 7) tabs.push(await page.context().newPage());
  for (const tab of tabs) {
    await tab.goto(`${steward.url}/p/shop`);
    await expect(titlesIn(tab, 'Backlog')).toHaveText(['Alpha']);
  }
  const banner = page.getByRole('alert').filter({ hasText: 'Connection lost' });

  await steward.stop();
  await expect(banner).toBeVisible();
  await button(page, 'Run').click();
  await expect(page.getByText('Steward cannot be reached')).toBeVisible();
  await expect(titlesIn(page, 'Backlog')).toHaveText(['Alpha']);

  await steward.start();
  await addDrafts(steward, ['Bravo']);
  for (const tab of tabs) await expect(titlesIn(tab, 'Backlog')).toHaveText(['Alpha', 'Bravo']);
  await expect(banner).toBeHidden();
});
