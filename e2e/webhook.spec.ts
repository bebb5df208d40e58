import { ask, finish, isSignedBy, say, startFakeReceiver } from '@steward/testkit';
import { expect, test } from './steward.fixture.ts';

test('a webhook that fails shows in the app, and once mended gets what waited, signed', async ({
  steward,
  owner: page,
}) => {
  const receiver = await startFakeReceiver();
  const types = () => receiver.accepted().map(({ body }) => JSON.parse(body).type);
  await steward.addProject();
  await page.goto(`${steward.url}/p/shop/settings/channels`);
  await page.getByLabel('URL').fill(`${receiver.url}/hook`);
  await page.getByLabel('Name').fill('On call');
  await page.getByRole('button', { name: 'Add webhook' }).click();
  const secret = await page.getByRole('figure', { name: 'Signing secret' }).innerText();

  await page.getByRole('link', { name: 'Channels' }).first().click();
  await page.getByLabel('Keep quiet hours').check();
  await page.getByRole('button', { name: 'Save quiet hours' }).click();
  await page.getByRole('button', { name: 'Mute shop' }).click();
  await expect
    .poll(() => steward.api('GET', '/me/preferences'))
    .toMatchObject({ quietHours: { from: '22:00' }, projects: [{ muted: true }] });

  receiver.status = 404;
  const card = await steward.runCard('Pick a store', [
    ask('Redis or PostgreSQL?'),
    say('Waiting.'),
    finish('Redis it is.'),
  ]);
  const banner = page.getByRole('alert').filter({ hasText: 'Messages are not reaching On call in shop' });
  await banner.getByRole('link', { name: 'See why' }).click();
  const row = page.getByRole('listitem', { name: 'On call' });
  await expect(row).toContainText(/Failing.*1 message waiting.*answered 404/);

  receiver.status = 200;
  await row.getByRole('button', { name: 'Try again' }).click();
  await expect(banner).toBeHidden();
  await expect.poll(types).toEqual(['message', 'notification.opened']);
  await steward.api('POST', `/tasks/${card.id}/answer`, { text: 'Redis.' });
  await expect.poll(types).toEqual(['message', 'notification.opened', 'notification.settled']);
  expect(receiver.attempts.filter((request) => !isSignedBy(secret.trim(), request))).toEqual([]);
  await receiver.close();
});
