/** The pages are read from the app's folders, so a new one is held to this too. */
import { readdirSync } from 'node:fs';
import { ask, bash, fail, finish } from '@steward/testkit';
import { DESKTOP, expectAccessible, PHONE } from '../accessible.fixture.ts';
import { commitFile } from '../board.fixture.ts';
import { configure } from '../standing.fixture.ts';
import { expect, test } from '../steward.fixture.ts';

const ROUTES = readdirSync(new URL('../../apps/web/app', import.meta.url), { recursive: true })
  .filter((file) => file.endsWith('page.tsx'))
  .map((file) => `/${file.replace('(signed-in)/', '').replace(/\/?page\.tsx$/, '')}`);
const SIGNED_OUT = ['/sign-in', '/invite'];

const LONG = `Rename ${'averyveryverylongidentifier'.repeat(4)} everywhere`;

async function load(page, address) {
  await page.goto(address);
  await expect(page.getByRole('heading', { level: 1 })).toBeAttached();
  await expect(page.getByRole('status', { name: /^Loading/ })).toHaveCount(0);
}

/** Presses Tab round the page. Returns the controls that it never reached, and those that did not show that it had. */
async function keyboardFaults(page) {
  const controls = await page.evaluateHandle(() => {
    const all = [...document.querySelectorAll('a[href], button, input, select, textarea, summary')];
    // Within a group that has one Tab stop, the arrow keys move.
    const isOwnStop = (control) => control.tabIndex >= 0 && !(control.type === 'radio' && !control.checked);
    const usable = all.filter((control) => control.checkVisibility() && !control.disabled && isOwnStop(control));
    const faults = new Map(usable.map((control) => [control, 'not reached']));
    const isRinged = (box) =>
      box && [null, '::after'].some((part) => getComputedStyle(box, part).outlineStyle !== 'none');
    document.addEventListener('focusin', ({ target }) => {
      const boxes = [target, target.parentElement, target.closest('article, li')];
      if (boxes.some(isRinged) || target.matches('input, textarea')) faults.delete(target);
      else if (faults.has(target)) faults.set(target, 'no focus ring');
    });
    faults.delete(document.activeElement);
    return faults;
  });
  const left = () => controls.evaluate((faults) => [...faults].filter(([control]) => control.isConnected).length);
  let unreached = await left();
  for (let presses = unreached * 2 + 10; presses > 0 && unreached > 0; unreached = await left()) {
    // One press reaches one control at most, so there is no need to look sooner.
    for (; unreached > 0 && presses > 0; unreached--, presses--) await page.keyboard.press('Tab');
  }
  return controls.evaluate((faults) =>
    [...faults].filter(([control]) => control.isConnected).map(([{ outerHTML }, fault]) => `${fault}: ${outerHTML}`),
  );
}

test('every page works wide and at 390 px, light and dark, by keyboard, from this host alone', async ({
  steward,
  owner: page,
}) => {
  test.slow();
  async function check(address) {
    await page.setViewportSize(DESKTOP);
    await load(page, address);
    await expectAccessible(page);
    expect(await keyboardFaults(page), address).toEqual([]);
    await page.setViewportSize(PHONE);
    await expectAccessible(page);
  }

  await test.step('the first run', () => check(steward.url));
  await steward.addProject();
  configure(steward, {}, { probes: [{ name: 'site', argv: ['false'], every: '1h', monitorOnly: true }] });
  await steward.json('away', 'on');
  const fixed = await steward.runCard('Fix login', [fail(500), bash(commitFile('login.txt')), finish('Fixed it.')]);
  const asking = await steward.runCard(LONG, [ask(`Also in ${'vendor/'.repeat(20)}?`)]);
  await expect
    .poll(async () => [(await fixed.show()).status, (await asking.show()).status])
    .toEqual(['review', 'waiting']);
  await expect
    .poll(async () => {
      await steward.api('POST', '/projects/shop/duties/site/run', {});
      return (await steward.api('GET', '/duties'))[0].chip.text;
    })
    .toBe('Failing · needs you');
  const [digest] = (await steward.json('away', 'off')).digests;
  const invitation = await steward.api('POST', '/projects/shop/invitations', { role: 'viewer' });

  for (const route of ROUTES.filter((each) => !SIGNED_OUT.includes(each))) {
    const path = route.replace('[project]', 'shop').replace('[id]', digest.id);
    await test.step(route, () => check(steward.url + path));
  }
  await test.step('no such page', () => check(`${steward.url}/nowhere`));
  await page.context().clearCookies();
  await test.step('/sign-in', () => check(`${steward.url}/sign-in`));
  await test.step('/invite', () => check(invitation.url));
});
