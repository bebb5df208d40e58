import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ask, bash, fail, finish, hang, say, tool } from '@steward/testkit';
import { commitFile, openSheet, terminalOf, tileIn } from './board.fixture.ts';
import { expect, test } from './steward.fixture.ts';

test('a card asks, finishes, takes feedback, and is done when its branch is squashed in', async ({
  steward,
  owner: page,
}) => {
  const repository = steward.sandbox.makeRepository('shop', { files: { '.gitignore': '.env\n' } });
  writeFileSync(join(repository.path, '.env'), 'COLOUR=teal\n');
  await steward.json('project', 'add', repository.path);
  const usersOwn = () => [
    repository.git('status', '--porcelain', '--branch').split('...')[0],
    ...[join(repository.path, '.git/config'), join(steward.sandbox.env.HOME, '.gitconfig')].map((file) =>
      readFileSync(file, 'utf8'),
    ),
    existsSync(join(steward.sandbox.env.CLAUDE_CONFIG_DIR, 'settings.json')),
  ];
  const before = usersOwn();
  await page.goto(`${steward.url}/p/shop`);

  const card = await steward.runCard('Pick a colour', [
    ask('Red or <b>blue</b>?'),
    say('Waiting.'),
    bash('cat .env; echo blue > colour.txt'),
    finish('Too early.'),
    bash('git add . && git commit -q -m Blue'),
    finish('It is blue.'),
  ]);
  await expect(tileIn(page, 'Needs you', card)).toContainText('Red or <b>blue</b>?');
  const sheet = await openSheet(page, card);
  await sheet.getByRole('textbox', { name: 'Answer' }).fill('/exit; blue, "please" $(id)');
  await sheet.getByRole('button', { name: 'Send answer' }).click();
  await expect(sheet.getByRole('region', { name: 'Ready for review' })).toContainText('It is blue.');
  expect(card.talk.prompts[1]).toBe('The answer to your question is: "/exit; blue, "please" $(id)"');
  expect(card.talk.toolResults).toEqual(
    expect.arrayContaining(['COLOUR=teal', expect.stringMatching(/uncommitted changes.*colour\.txt/s)]),
  );

  await expect.poll(async () => (await steward.run(['task', 'attach', card.id])).exitCode).toBe(1);
  card.talk.script(bash(commitFile('shade.txt')), finish('Darker now.'));
  await sheet.getByRole('textbox', { name: 'Feedback' }).fill('Darker.\nMuch darker.');
  await sheet.getByRole('button', { name: 'Send feedback' }).click();
  await expect(sheet.getByRole('region', { name: 'Ready for review' })).toContainText('Darker now.');
  expect(JSON.stringify(card.talk.requests.at(-1).messages)).toMatch(/Red or <b>blue.*Darker\.\\nMuch darker\./s);
  await page.keyboard.press('Escape');
  expect(usersOwn()).toEqual(before);

  const { branch, worktree } = await card.show();
  repository.git('fetch', 'origin');
  repository.git('merge', '--squash', `origin/${branch}`);
  repository.git('commit', '-m', 'Pick a colour');
  repository.git('push', 'origin', 'main', `:${branch}`);
  await expect(tileIn(page, 'Done', card)).toContainText('Merged');
  await expect.poll(() => existsSync(worktree.path)).toBe(false);
});

test('with no remote, finish leaves a local branch, and a local merge makes the card done', async ({
  steward,
  owner: page,
}) => {
  const repository = await steward.addProject('shop', { remote: false });
  await page.goto(`${steward.url}/p/shop`);
  const card = await steward.runCard('Work offline', [bash(commitFile('a.txt')), finish('Done.')]);
  await expect(tileIn(page, 'Review', card)).toContainText('Unverified');
  repository.git('merge', (await card.show()).branch);
  await expect(tileIn(page, 'Done', card)).toContainText('Merged');
});

test('an untrusted repository gets one instruction, and its cards start once it is followed', async ({
  steward,
  owner: page,
}) => {
  const repository = await steward.addProject('shop', { trusted: false });
  await page.goto(`${steward.url}/p/shop`);
  const cards = [
    await steward.runCard('First in line', [finish('Done.')]),
    await steward.runCard('Second in line', [finish('Done.')]),
  ];
  await expect(page.getByText('does not trust this repository yet')).toHaveCount(1);
  for (const card of cards) expect(await card.show()).toMatchObject({ status: 'queued', rounds: [], incidents: [] });
  expect((await steward.api('GET', '/notifications')).entries).toHaveLength(1);

  steward.sandbox.trust(repository.path);
  for (const card of cards) await expect(tileIn(page, 'Review', card)).toContainText('no changes');
  await expect(page.getByText('does not trust this repository yet')).toHaveCount(0);
});

test('a failed set-up blocks the card with its cause, and Retry runs it again', async ({ steward, owner: page }) => {
  await steward.addProject();
  await steward.json('project', 'set', 'shop', 'shipContent=true');
  const [config, mended] = [join(steward.home, 'runner.yaml'), join(steward.sandbox.root, 'mended')];
  writeFileSync(config, readFileSync(config, 'utf8').replace('setup: []', `setup: [{ argv: [ls, ${mended}] }]`));
  await expect.poll(async () => (await steward.api('GET', '/projects/shop')).checkouts[0].setup).toHaveLength(1);
  await page.goto(`${steward.url}/p/shop`);

  const card = await steward.runCard('Install things', [hang()]);
  await expect(tileIn(page, 'Needs you', card)).toContainText('Blocked: set-up failed');
  const sheet = await openSheet(page, card);
  await expect(sheet.getByRole('region', { name: 'Set-up failed' })).toContainText(/exited with \d.*No such file/s);
  writeFileSync(mended, '');
  await sheet.getByRole('button', { name: 'Retry' }).click();
  await expect.poll(() => card.talk.requests).toHaveLength(1);

  await sheet.getByRole('button', { name: 'Cancel', exact: true }).click();
  await page.getByRole('button', { name: 'Cancel card' }).click();
  await expect.poll(card.show).toMatchObject({ status: 'cancelled', worktree: { state: 'removed' } });
});

test('a switch that is saved reaches the runner at once, and Ctrl-C leaves the agent to the next start', async ({
  steward,
  owner: page,
}) => {
  await steward.addProject();
  await page.goto(`${steward.url}/p/shop/settings/steward`);
  await page.getByRole('switch', { name: 'Nudge' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect.poll(async () => (await steward.api('GET', '/projects/shop')).settings.nudge).toBe(false);
  await page.goto(`${steward.url}/p/shop`);

  const card = await steward.runCard('Hands off', [fail(500), bash(commitFile('a.txt')), finish('Done.')]);
  await expect(tileIn(page, 'Needs you', card)).toContainText('Stuck: API error · needs you');
  expect((await card.show()).incidents).toMatchObject([{ reason: 'action_off', actions: [], excerpt: null }]);

  await steward.stop();
  await steward.start();
  expect((await terminalOf(steward, card)).screen()).toContain('API Error');
  await steward.json('project', 'set', 'shop', 'nudge=true');
  await expect(tileIn(page, 'Review', card)).toContainText('Unverified');
  expect((await card.show()).rounds).toHaveLength(1);
});

test('a round that goes quiet is silent, and one that waits on a background task is not', async ({
  steward,
  owner: page,
}) => {
  await steward.addProject();
  await steward.json('project', 'set', 'shop', 'silenceMinutes=1');
  await page.goto(`${steward.url}/p/shop`);
  const longBuild = tool('Bash', { command: 'sleep 170', description: 'Build', run_in_background: true });
  const building = await steward.runCard('Wait for the build', [longBuild, say('Waiting.')]);
  await expect.poll(() => building.talk.toolResults).toHaveLength(1);
  const hung = await steward.runCard('Hang with a spinner', [hang()]);

  await expect(tileIn(page, 'Needs you', hung)).toContainText('Stuck: silent · needs you', { timeout: 120_000 });
  expect(hung.talk.prompts).toHaveLength(1);
  expect((await building.show()).incidents).toEqual([]);
});
