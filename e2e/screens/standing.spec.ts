import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { finish } from '@steward/testkit';
import { configure } from '../standing.fixture.ts';
import { expect, test } from '../steward.fixture.ts';
import { button } from './page.fixture.ts';

/** Serves whatever it was last asked to apply, which it keeps in the file $0. */
const DRIVER = `if [ "$1" = apply ]; then grep -o '"revision":"[0-9a-f]*"' | head -1 > "$0"
else echo "{$(cat "$0" 2>/dev/null || echo '"revision":null'),\\"healthy\\":true}"; fi`;

test('standing work shows as it is configured, asks for a person, and runs now', async ({ steward, owner: page }) => {
  const repository = await steward.addProject();
  await steward.api('PATCH', '/projects/shop/settings', { shipContent: true });
  await page.goto(`${steward.url}/p/shop`);
  await page.getByRole('link', { name: 'Standing work' }).click();
  await expect(page.getByText('No standing work yet')).toBeVisible();

  steward.model.conversation('Look for dead code').script(finish('`cart.ts` is **never** imported.'));
  configure(
    steward,
    { execution: 'same-user', procedures: [{ name: 'sweep', instructions: 'Look for dead code', profile: 'fast' }] },
    {
      probes: [{ name: 'site', argv: ['cat', 'up.txt'], every: '1h', monitorOnly: true }],
      targets: [{ name: 'live', driver: ['sh', '-c', DRIVER, join(steward.sandbox.root, 'served')] }],
    },
  );
  const site = page.getByRole('listitem', { name: 'Probe site' });
  const sweep = page.getByRole('listitem', { name: 'Procedure sweep' });
  await button(sweep, 'Run now').click();
  for (const failures of [1, 2]) {
    await expect(site).toContainText(`Failed ${failures}/3`);
    await button(site, 'Run now').click();
  }
  await expect(site.getByRole('figure', { name: 'The end of its output' })).toContainText('up.txt');

  await page.getByRole('link', { name: 'Board' }).click();
  await expect(page.getByText('Probe site needs you.')).toBeVisible();
  await expect(page.getByText('without a card')).toBeHidden();
  await page.getByRole('link', { name: /^Needs you/ }).click();
  await button(site, 'Open in Standing work').click();
  await expect(page).toHaveURL(/standing\?duty=/);
  await expect(site).toHaveAttribute('aria-current', 'true');

  writeFileSync(join(repository.path, 'up.txt'), 'up');
  await button(site, 'Run now').click();
  await expect(site.getByRole('status')).toContainText('Checking site now.');
  await expect(page.getByText('Nothing here needs you')).toBeVisible();

  const live = page.getByRole('listitem', { name: 'Target live' });
  await expect(live).toContainText('Went live');
  await button(live, 'Retarget').click();
  await page.getByLabel('Ref').fill('nowhere');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('nowhere');
  const commit = repository.git('rev-parse', 'HEAD').trim();
  await page.getByLabel('Ref').fill(commit);
  await page.keyboard.press('Enter');
  await expect(live).toContainText(`Follows ${commit}, which Owner chose in place of main`);
  await button(live, 'Retarget').click();
  await button(page, 'Reset to runner.yaml').click();
  await expect(live.getByRole('status')).toContainText('live now follows main');

  await expect(sweep).toContainText('Done');
  await sweep.getByRole('link', { name: /Run sweep/ }).click();
  const sheet = page.getByRole('dialog');
  await expect(sheet.getByRole('region', { name: 'Findings' })).toContainText('cart.ts is never imported.');
  await expect(sheet.getByRole('tab')).toHaveText(['Summary', 'Terminal', 'Timeline']);
  await sheet.getByRole('link', { name: 'procedure sweep' }).click();
  await expect(sweep).toHaveAttribute('aria-current', 'true');

  await page.goto(`${steward.url}/?digest=today`);
  await expect(page.getByRole('list', { name: 'Standing work' }).getByRole('listitem')).toHaveText([
    /^Target live · Live · .* is live$/,
    'The rest · probe site passing, procedure sweep done',
  ]);
});
