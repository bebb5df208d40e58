import { expect } from '@playwright/test';
import { ask, bash, finish, hold, say } from '@steward/testkit';
import { DESKTOP } from './accessible.fixture.ts';
import { commitFile, openSheet, tileIn } from './board.fixture.ts';
import { test } from './cluster.fixture.ts';

test('a browser on one server works with a runner on the other, which carries on when that one is killed', async ({
  cluster,
  page,
}) => {
  const { first, second, api, receiver } = cluster;
  const card = { title: 'Pick a store' };
  const lastStep = hold(bash(commitFile('store.txt')));
  const talk = cluster.model.conversation(card.title);
  talk.script(ask('Redis or PostgreSQL?'), say('Waiting.'), bash(commitFile('redis.txt')), finish('Redis it is.'));
  const connections = () =>
    [first, second].map(({ lines }) => lines.filter(({ msg }) => msg === 'A runner connected').length);
  const told = () =>
    receiver.attempts.map(({ body }) => JSON.parse(body)).filter(({ data }) => data.text.includes('Redis or'));
  const sheet = page.getByRole('dialog');
  const openTab = (name) => sheet.getByRole('tab', { name }).click();
  const pane = page.getByRole('region', { name: 'Live pane' });

  await test.step('the runner is on the first server, and the second adds its repository', async () => {
    await expect.poll(connections).toEqual([1, 0]);
    await expect.poll(async () => (await fetch(`${second.url}/healthz`)).status).toBe(200);
    await api('POST', '/projects', { path: cluster.sandbox.makeRepository('shop').path, shipContent: true });
    await api('POST', '/projects/shop/webhooks', { url: receiver.url });
    await page.request.get(cluster.signInUrl, { maxRedirects: 0 });
    await page.setViewportSize(DESKTOP);
    await page.goto(`${second.url}/p/shop`);
  });

  await test.step('a card asks, which one of the two workers tells', async () => {
    await api('POST', '/tasks', { project: 'shop', ...card });
    await expect(tileIn(page, 'Needs you', card)).toContainText('Redis or PostgreSQL?');
    await expect
      .poll(told)
      .toMatchObject([{ type: 'notification.opened', data: { url: expect.stringContaining(cluster.url) } }]);
  });

  await test.step('its terminal is seen and typed into', async () => {
    await openSheet(page, card);
    await openTab('Terminal');
    await expect(pane).toContainText('Waiting.');
    await sheet.getByRole('button', { name: 'Take control' }).click();
    await expect(sheet.getByRole('status')).toHaveText('You have control');
    await page.keyboard.type('across servers');
    await expect(pane).toContainText('across servers');
    await page.keyboard.press('Control+u');
    await expect(pane).not.toContainText('across servers');
    await sheet.getByRole('button', { name: 'Release' }).click();
  });

  await test.step('it is answered and finishes, and its diff is read', async () => {
    await openTab('Summary');
    await sheet.getByRole('textbox', { name: 'Answer' }).fill('Redis.');
    await sheet.getByRole('button', { name: 'Send answer' }).click();
    await expect(sheet.getByRole('region', { name: 'Ready for review' })).toContainText('Redis it is.');
    await openTab('Diff');
    await expect(sheet.getByRole('region', { name: 'Changes' })).toContainText('redis.txt');
  });

  await test.step('the first server is killed under a terminal, which comes back read-only through the second', async () => {
    talk.script(lastStep, finish('Both are in.'));
    await openTab('Summary');
    await sheet.getByRole('textbox', { name: 'Feedback' }).fill('Name the store too.');
    await sheet.getByRole('button', { name: 'Send feedback' }).click();
    await openTab('Terminal');
    await expect(pane).toContainText('Name the store too.');
    await sheet.getByRole('button', { name: 'Take control' }).click();
    await expect(sheet.getByRole('status')).toHaveText('You have control');
    expect(connections()).toEqual([1, 0]);

    await first.signal('SIGKILL');
    await expect.poll(connections).toEqual([1, 1]);
    await expect(sheet.getByRole('status')).toHaveText('Read-only');
    lastStep.release();
    await openTab('Summary');
    await expect(sheet.getByRole('region', { name: 'Ready for review' })).toContainText('Both are in.');
  });

  expect(told().map(({ type }) => type)).toEqual(['notification.opened', 'notification.settled']);
  expect(cluster.logged().filter(({ level }) => level >= 50)).toEqual([]);
});
