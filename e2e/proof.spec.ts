import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, finish, hold, say } from '@steward/testkit';
import { parseDocument } from 'yaml';
import { DESKTOP, expectAccessible, PHONE } from './accessible.fixture.ts';
import { commitFile, openSheet, tileIn } from './board.fixture.ts';
import { expect, test } from './steward.fixture.ts';

const FILES = {
  'check.sh': 'test -f rate.txt || { echo "no rate yet"; exit 3; }\n',
  'loop-contract.yaml': `version: 1
gates: [{ name: rates, argv: [sh, check.sh] }]
limits: { iterations: 2 }
ack: on_pass
`,
};
const CLAIM = [finish('All checks pass.'), say('Handed in.')];
const handIn = (file) => [bash(commitFile(file)), ...CLAIM];

test('red is repaired, approved and landed, and a breaker is granted more', async ({ steward, owner: page }) => {
  await page.setViewportSize(DESKTOP);
  const { git, remote, path } = await steward.addProject('shop', { files: FILES });
  const onMain = (format) => git('-C', remote, 'log', `--format=${format}`, 'main');
  const sheet = page.getByRole('dialog');
  const outcome = sheet.getByRole('region', { name: 'Outcome' });
  const gate = sheet.getByRole('listitem', { name: 'rates' });

  await test.step('Direct says what it needs of runner.yaml, and sees it given', async () => {
    await steward.json('project', 'set', 'shop', 'publish=direct', 'shipContent=true');
    await page.goto(`${steward.url}/p/shop/settings/steward`);
    const publishing = page.getByRole('region', { name: 'Publishing' });
    await expect(publishing).toContainText('add allowDirect: true');
    const file = join(steward.home, 'runner.yaml');
    const config = parseDocument(readFileSync(file, 'utf8'));
    config.setIn(['checkouts', 0, 'allowDirect'], true);
    writeFileSync(file, config.toString());
    await expect(publishing).toContainText('allows landing on main');
  });

  const repair = hold(bash(commitFile('rate.txt')));
  const card = await steward.runCard('Add the rate', [...handIn('notes.txt'), repair, ...CLAIM]);
  const looper = await steward.runCard('Go in circles', [...handIn('a.txt'), ...handIn('b.txt'), ...handIn('c.txt')]);
  await page.goto(`${steward.url}/p/shop`);

  await test.step('a red gate goes back to the agent, whatever it claimed', async () => {
    await expect(tileIn(page, 'Working', card)).toContainText('Repairing 2/2');
    await expect(tileIn(page, 'Needs you', looper)).toContainText('Breaker: iterations');
    await (await openSheet(page, card)).getByRole('tab', { name: 'Proof' }).click();
    await expect(outcome).toContainText('In iteration 1 of 2, rates failed');
    await expect(gate).toContainText(/Failed exit 3.*Red on its base too.*no rate yet/);
    repair.release();
  });

  await test.step('green waits for approval beside its diff, and then exactly that tree lands', async () => {
    await expect(outcome).toContainText('Waiting for approval');
    await expect(gate).toContainText('Passed exit 0');
    expect(onMain('%s')).toBe('Start');
    const { pausedTree } = await card.show();
    await outcome.getByRole('link', { name: 'Read the diff' }).click();
    await expect(sheet.getByRole('region', { name: 'Changes' })).toContainText('rate.txt');
    await expect(sheet).toContainText(`Holds only for tree ${pausedTree.slice(0, 7)}`);
    await sheet.getByRole('button', { name: 'Approve' }).click();
    await sheet.getByRole('tab', { name: 'Proof' }).click();
    await expect(outcome).toContainText('Proven, and landed on main');
    expect(onMain('%s')).toBe('Add the rate\nStart');
    expect(onMain('%T')).toMatch(new RegExp(`^${pausedTree}`));
    await expectAccessible(page);
  });

  await test.step('the downloaded proof passes the command that the page gives', async () => {
    const download = page.waitForEvent('download');
    await sheet.getByRole('button', { name: 'Download stop_proof.json' }).click();
    await (await download).saveAs(join(path, (await download).suggestedFilename()));
    const command = await sheet.getByRole('figure', { name: 'Command that verifies it' }).textContent();
    git('fetch');
    expect(await steward.run(command.split(' ').slice(1), { cwd: path })).toMatchObject({ exitCode: 0 });
  });

  await test.step('on a phone, a breaker is granted more, and what comes of it is rejected from the inbox', async () => {
    await page.setViewportSize(PHONE);
    await page.goto(`${steward.url}/p/shop?card=${looper.id}&tab=proof`);
    await expect(outcome).toContainText('It used its 2 iterations, with rates still red');
    await expectAccessible(page);
    await outcome.getByRole('textbox', { name: 'More iterations' }).fill('3');
    await outcome.getByRole('textbox', { name: 'Advice' }).fill('Main has the rate now.');
    await outcome.getByRole('button', { name: 'Grant more' }).click();
    await expect(outcome).toContainText('Waiting for approval');
    await expect(sheet.getByRole('region', { name: 'Details' })).toContainText('3 of 5');
    expect(looper.talk.prompts.join()).toContain('Main has the rate now.');

    await page.goto(`${steward.url}/needs-you`);
    const row = page.getByRole('listitem', { name: looper.title });
    await row.getByRole('button', { name: 'Reject' }).click();
    await page.getByRole('alertdialog').getByRole('button', { name: 'Reject' }).click();
    await expect(row).toContainText('Rejected · retry it');
    expect(onMain('%s')).toBe('Add the rate\nStart');
  });
});
