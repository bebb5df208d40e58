import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, finish, hold, say } from '@steward/testkit';
import { commitFile, openSheet, tileIn } from './board.fixture.ts';
import { expect, test } from './steward.fixture.ts';

test('a card gets one issue and one pull request, goes back for what is wrong, and is done when that merges', async ({
  steward,
  owner: page,
}) => {
  const { github, sandbox, model } = steward;
  const repository = sandbox.makeRepository('shop');
  const shop = github.host(repository);
  github.logIn();
  shop.addIssue('Old news', '', { state: 'closed' });
  const wanted = shop.addIssue('Speed up search', 'It takes nine seconds.');
  const card = { title: 'Fix login' };
  const [sheet, tile] = [page.getByRole('dialog'), (column) => tileIn(page, column, card)];
  const panel = sheet.getByRole('region', { name: 'Pull request' });
  const handIn = hold(finish('The form submits again. Fixes #2, thanks @everyone.'));
  const mend = 'git fetch -q origin main && git merge -q -X ours --no-edit origin/main';
  const talk = model
    .conversation(card.title)
    .script(bash(`env; ${commitFile('login.txt')}`), handIn, say('Bye.'), bash(mend), finish('Merged main in.'));

  await test.step('set-up offers pull requests', async () => {
    await page.getByLabel('Repository path').fill(repository.path);
    await page.getByRole('button', { name: 'Continue' }).click();
    await page.getByLabel('Open pull requests in acme/shop').check();
    await page.getByRole('button', { name: 'Add project' }).click();
    await page.getByRole('button', { name: 'New card' }).click();
  });

  await test.step('a card is made from an issue', async () => {
    await sheet.getByLabel('Issue').fill(`${shop.url}/issues/${wanted.number}`);
    await sheet.getByRole('button', { name: 'Link' }).click();
    await expect(sheet.getByLabel('Brief')).toHaveValue(wanted.body);
    await sheet.getByRole('button', { name: 'Save to backlog' }).click();
    await expect(tileIn(page, 'Backlog', wanted)).toBeVisible();
  });

  await test.step('the Issue field links, refuses and unlinks', async () => {
    await steward.api('POST', '/tasks', { project: 'shop', ...card, brief: 'The form hangs.', draft: true });
    await openSheet(page, card);
    const section = sheet.getByRole('region', { name: 'Steward' });
    await section.getByLabel('Issue').fill('1');
    await page.keyboard.press('Enter');
    await expect(section.getByRole('alert')).toContainText('#1 is closed');
    await section.getByLabel('Issue').fill('#2');
    await page.keyboard.press('Enter');
    await expect(section.getByRole('link', { name: '#2 Speed up search' })).toBeVisible();
    await section.getByRole('button', { name: 'Unlink' }).click();
    await expect(section.getByLabel('Issue')).toHaveValue('');
  });

  await test.step('lost answers and an outage double nothing, and hold up no round', async () => {
    github.fail(/POST .*issues/, 'lost');
    await sheet.getByRole('button', { name: 'Run' }).click();
    await expect(sheet.getByRole('link', { name: '#3 Fix login' })).toBeVisible();
    const recover = github.fail(/pulls/, { status: 503 }, Infinity);
    handIn.release();
    await expect(sheet.getByText('GitHub is failing, with status 503.')).toBeVisible();
    await expect(sheet.getByRole('region', { name: 'Ready for review' })).toBeVisible();
    recover();
    await expect(panel).toContainText('Pull request #4');
    await expect(panel).toContainText('No checks');
  });

  const [pull] = shop.pulls;
  await test.step('one click sends back a red check, a conflict and a comment', async () => {
    shop.check(pull, { name: 'unit tests', conclusion: 'failure', summary: 'login.test.ts timed out' });
    shop.check(pull, { name: 'lint', conclusion: 'success' });
    shop.commit('main', 'login.txt', 'theirs');
    shop.comment(pull, 'Handle an empty password.', { path: 'login.txt', line: 1 });
    await expect(panel).toContainText(/1 check failed.*Conflict.*1 new comment/);
    await panel.getByRole('button', { name: 'Send back to the agent' }).click();
    await expect.poll(() => pull.body).toContain('Merged main in.');
    expect(talk.prompts.at(-1)).toMatch(/conflicts with main[\s\S]*> login.test.ts timed out[\s\S]*login.txt:1/);
    shop.check(pull, { name: 'unit tests', conclusion: 'success' });
    await page.keyboard.press('Escape');
    await expect(tile('Review')).toContainText(/PR #4\s*Checks passed$/);
  });

  await test.step('a person merges it', async () => {
    shop.merge(pull, 'squash');
    await expect(tile('Done')).toContainText('Merged');
    expect(shop.items.map(({ state }) => state)).toEqual(['closed', 'open', 'closed', 'closed']);
  });

  await test.step('in branch mode, Review opens one for a linked card, and a closed one says so', async () => {
    await steward.api('PATCH', '/projects/shop/settings', { publish: 'branch' });
    model.conversation(wanted.title).script(bash(commitFile('search.txt')), finish('It is quick.'));
    await tileIn(page, 'Backlog', wanted).getByRole('button', { name: 'Run' }).click();
    await openSheet(page, wanted);
    await sheet.getByRole('button', { name: 'Open pull request' }).click();
    await expect(panel).toContainText('Pull request #5');
    expect(shop.pulls[1].body).toContain('Closes #2');
    shop.setState(shop.pulls[1], 'closed');
    await expect(panel).toContainText('Closed without merging');
    expect((await steward.run(['task', 'open-pull-request', '1'])).stdout).toContain(
      `#5 · No checks · ${shop.url}/pull/5`,
    );
    expect((await steward.run(['task', 'show', '1'])).stdout).toMatch(/Issue +#2 Speed up search.*\nPull request +#5/);
    expect(shop.items).toHaveLength(5);
  });

  expect(talk.toolResults[0]).toContain('PATH=');
  const log = readFileSync(join(steward.home, 'logs/steward.log'), 'utf8');
  expect(JSON.stringify([talk.requests, log])).not.toContain(github.token);
  expect(github.requests.filter(({ line }) => line.endsWith('/merge'))).toEqual([]);
});
