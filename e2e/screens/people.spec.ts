import { expect, test } from '../steward.fixture.ts';
import { addDrafts, button, titlesIn } from './page.fixture.ts';

const PASSWORD = 'a long made-up password';

const shownOnce = (page, name) => page.getByRole('figure', { name }).getByRole('code').innerText();

test('an invited viewer reads one project and sees nothing of another', async ({ steward, owner, browser }) => {
  await steward.addProject('shop');
  await steward.addProject('payroll');
  await addDrafts(steward, ['Alpha']);
  await owner.goto(`${steward.url}/p/shop/settings/members`);
  await owner.getByLabel('Invite as').selectOption('Viewer');
  await button(owner, 'Create link').click();

  const guest = await browser.newPage();
  await guest.goto(await shownOnce(owner, 'Invitation link'));
  await guest.getByLabel('Name').fill('Guest');
  await guest.getByLabel('Email').fill('guest@example.com');
  await guest.getByLabel('Password').fill(PASSWORD);
  await button(guest, 'Create account and join').click();
  await expect(titlesIn(guest, 'Backlog')).toHaveText(['Alpha']);
  await expect(guest.getByRole('main').getByRole('button')).toHaveAccessibleName('Command palette');

  await guest.goto(`${steward.url}/p/payroll`);
  await expect(guest.getByText('No such project')).toBeVisible();
  await expect(guest.getByText('payroll')).toHaveCount(0);

  await guest.goto(`${steward.url}/p/shop/settings/steward`);
  const nudge = guest.getByRole('switch', { name: 'Nudge' });
  await expect(nudge).toBeChecked();
  await expect(nudge).toBeDisabled();
  await expect(button(guest, 'Save')).toHaveCount(0);

  await owner.getByRole('navigation', { name: 'Settings' }).getByRole('link', { name: 'Steward' }).click();
  await owner.getByRole('switch', { name: 'Nudge' }).click();
  const saving = owner.waitForRequest((request) => request.method() === 'PATCH');
  await button(owner, 'Save').click();
  expect((await saving).postDataJSON()).toEqual({ nudge: false });
  await expect(nudge).not.toBeChecked();

  await owner.getByRole('link', { name: 'Members' }).click();
  await owner.getByLabel('Role of Guest').selectOption('Administrator');
  await expect(nudge).toBeEnabled();
  await button(owner, 'Remove Guest').click();
  await button(owner, 'Remove member').click();
  await expect(guest.getByText('No such project')).toBeVisible();
  await guest.close();
});

test('the owner makes and revokes a token, sets a password, and signs in with it', async ({ steward, owner: page }) => {
  await page.getByRole('link', { name: 'Account' }).click();
  await page.getByLabel('Token name').fill('Laptop');
  await button(page, 'Create token').click();
  const headers = { authorization: `Bearer ${await shownOnce(page, 'New token')}` };
  const tokenStatus = async () => (await fetch(`${steward.url}/api/v1/me`, { headers })).status;
  expect(await tokenStatus()).toBe(200);
  await button(page, 'Revoke Laptop').click();
  await button(page, 'Revoke token').click();
  await expect.poll(tokenStatus).toBe(401);

  await page.getByLabel('Email').fill('owner@example.com');
  await button(page, 'Save profile').click();
  await expect(page.getByText('Profile saved')).toBeVisible();
  await page.getByLabel('New password').fill(PASSWORD);
  await button(page, 'Set password').click();
  await expect(page.getByText('Password saved')).toBeVisible();
  await button(page, 'Sign out').click();
  await expect(page.getByRole('heading', { name: 'Sign in to Steward' })).toBeVisible();

  await page.goto(steward.signInUrl);
  await expect(page.getByText('That sign-in link has been used or has expired.')).toBeVisible();

  await page.goto(`${steward.url}/activity?type=steward`);
  await page.getByLabel('Email').fill('owner@example.com');
  await page.getByLabel('Password').fill('not the password');
  await button(page, 'Sign in').click();
  await expect(page.getByText('The email or password is wrong')).toBeVisible();
  await page.getByLabel('Password').fill(PASSWORD);
  await button(page, 'Sign in').click();
  await expect(page).toHaveURL(`${steward.url}/activity?type=steward`);
});
