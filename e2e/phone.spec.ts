import { ask, finish, say, startFakePushService } from '@steward/testkit';
import { DESKTOP, expectAccessible, PHONE } from './accessible.fixture.ts';
import { expect, test } from './steward.fixture.ts';

/**
 * Chromium's own push service is behind the internet, so the fake takes its two places: it makes the subscription, and
 * what it decrypts is handed to the real service worker.
 */
async function joinPushService(page, devtools, service) {
  let browser;
  await page.exposeFunction('subscribeAtFake', (key) => {
    browser = service.subscribe(key);
    return browser.subscription;
  });
  await page.addInitScript(() => {
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
      const subscription = await window.subscribeAtFake(applicationServerKey);
      return { toJSON: () => subscription };
    };
  });
  let registration;
  devtools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations }) => {
    registration ??= registrations[0];
  });
  await devtools.send('ServiceWorker.enable');

  /** What the device shows, once it has had all that was sent. */
  return async () => {
    for (const { text: data } of browser.pushes.splice(0)) {
      const { scopeURL: origin, registrationId } = registration;
      await devtools.send('ServiceWorker.deliverPushMessage', { origin, registrationId, data });
    }
    return page.evaluate(async () => {
      const shown = await (await navigator.serviceWorker.ready).getNotifications();
      return shown.map(({ title, body, silent, data }) => ({ title, body, silent, ...data }));
    });
  };
}

test('it installs, says when it is out of reach, and pushes a question that its answer replaces', async ({
  steward,
  owner: page,
  context,
}) => {
  const service = await startFakePushService();
  const devtools = await context.newCDPSession(page);
  const shown = await joinPushService(page, devtools, service);
  await page.setViewportSize(DESKTOP);
  await steward.addProject();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const { installabilityErrors } = await devtools.send('Page.getInstallabilityErrors');
  // Playwright's windows are private ones.
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);
  const { data } = await devtools.send('Page.getAppManifest');
  const manifest = JSON.parse(data);
  expect(manifest).toMatchObject({ name: 'Steward', display: 'standalone' });
  for (const { src, sizes } of manifest.icons) {
    const png = Buffer.from(await (await fetch(steward.url + src)).arrayBuffer());
    expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(sizes);
  }

  await steward.stop();
  steward.sandbox.env.STEWARD_PUSH_HOSTS = service.url;
  await page.goto(`${steward.url}/channels`);
  await expect(page.getByRole('heading', { name: 'Steward cannot be reached' })).toBeVisible();
  await expectAccessible(page);
  await steward.start();
  await context.grantPermissions(['notifications']);
  await page.getByRole('button', { name: 'Try again' }).click();

  const device = page.getByRole('listitem', { name: 'This device' });
  await device.getByRole('button', { name: 'Switch push on' }).click();
  await expect(device).toContainText(/Chrome on .*nothing sent yet/);
  const card = await steward.runCard('Pick a store', [ask('Redis or PostgreSQL?'), say('Waiting.'), finish('Redis.')]);
  await expectAccessible(page);
  await page.setViewportSize(PHONE);
  await expectAccessible(page);

  const path = `/p/shop?card=${card.id}`;
  const question = { title: 'Pick a store', body: expect.stringContaining('Redis or PostgreSQL?'), path };
  await expect.poll(shown).toEqual([{ ...question, silent: false }]);
  await steward.api('POST', `/tasks/${card.id}/answer`, { text: 'Redis.' });
  await expect.poll(shown).toEqual([{ ...question, title: 'Settled · Pick a store', silent: true }]);

  await device.getByRole('button', { name: 'Switch off' }).click();
  await expect(device).toContainText('Push is off on this device');
  await expect.poll(shown).toEqual([]);
  expect(await steward.api('GET', '/channels')).toEqual([]);
  expect(await page.evaluate(() => caches.keys())).toEqual([]);

  await context.clearPermissions();
  await context.grantPermissions([]);
  await page.reload();
  await expect(device).toContainText(/Push is not available here.*Notifications are blocked/);
  await service.close();
});
