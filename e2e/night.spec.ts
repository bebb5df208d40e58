import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ask, bash, fail, finish, hang, hold, say } from '@steward/testkit';
import { commitFile, openSheet, terminalOf, tileIn } from './board.fixture.ts';
import { expect, test } from './steward.fixture.ts';

const CANARY = 'canary-7f3a9c';
const TRAILER = 'Add totals\n\nCo-Authored-By: Claude <noreply@anthropic.com>';
const NUDGE = 'Your last request failed with a temporary API error. Continue from where you stopped.';

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());

test('a night of trouble: what heals, what reaches a person, and the digest that lists it all', async ({
  steward,
  owner: page,
}) => {
  test.setTimeout(480_000);
  const repository = await steward.addProject();
  const responses = [];
  page.on('requestfinished', (request) =>
    responses.push(
      request
        .response()
        .then((response) => response.text())
        .catch(() => ''),
    ),
  );
  await page.goto(`${steward.url}/p/shop`);
  const notifications = async () => (await steward.api('GET', '/notifications')).entries.map(({ text }) => text);

  // Its second nudge is two real minutes away, so the other cards run in the meantime.
  const outage = await steward.runCard('Ride out the outage', [
    fail(500, `Down ${CANARY}`),
    fail(529),
    fail(500, `Down ${CANARY}`),
  ]);
  await expect(tileIn(page, 'Working', outage)).toContainText('Stuck: API error · nudged 1/2');

  await test.step('a 500 is nudged and resolves, with no notification', async () => {
    const recovery = hold(bash(commitFile('login.txt')));
    const card = await steward.runCard('Fix login', [fail(500), recovery, finish('Fixed it.')]);
    await expect(tileIn(page, 'Working', card)).toContainText('Stuck: API error · nudged 1/2');
    recovery.release();
    await expect(tileIn(page, 'Review', card)).toContainText('Unverified');
    expect(card.talk.prompts.slice(1)).toEqual([NUDGE]);

    const sheet = await openSheet(page, card);
    await expect(sheet).toContainText('Steward: nudged 1/2');
    await expect(sheet).toContainText('Ended: the work moved again');
    await page.keyboard.press('Escape');
    expect(await notifications()).toEqual([]);
  });

  const quoting = await test.step('prose that quotes an error opens nothing', async () => {
    const card = await steward.runCard('Explain the log', [say(`API Error: 500 Internal server error. ${CANARY}`)]);
    await expect.poll(() => card.talk.prompts).toHaveLength(1);
    await expect
      .poll((await terminalOf(steward, card)).screen)
      .toContain(`API Error: 500 Internal server error. ${CANARY}`);
    return card;
  });

  const prompted = await test.step('a permission prompt escalates', async () => {
    const card = await steward.runCard('Clear the cache', [bash(`touch ${CANARY}`)], { permissionMode: 'manual' });
    await expect(tileIn(page, 'Needs you', card)).toContainText('Stuck: permission prompt · needs you');
    return card;
  });

  await test.step('a killed session resumes with its history', async () => {
    const card = await steward.runCard('Survive a kill', [bash(`echo remembered ${CANARY}`), hang()]);
    await expect.poll(() => card.talk.requests).toHaveLength(2);
    const recovery = hold(ask('Which port?'));
    card.talk.replace(recovery);
    (await terminalOf(steward, card)).kill();
    await expect(tileIn(page, 'Working', card)).toContainText('Stuck: session ended · resumed 1/2');
    await expect.poll(() => card.talk.prompts.at(-1)).toContain('has been resumed');
    expect(JSON.stringify(card.talk.requests.at(-1).messages)).toContain(`remembered ${CANARY}`);
    recovery.release();
    await expect(tileIn(page, 'Needs you', card)).toContainText('Which port?');
  });

  const stopped = await test.step('a person stops a session', async () => {
    const card = await steward.runCard('Stop me', [hang()]);
    await expect.poll(() => card.talk.requests).toHaveLength(1);
    await (await openSheet(page, card)).getByRole('button', { name: 'Stop' }).click();
    await page.keyboard.press('Escape');
    await expect(tileIn(page, 'Needs you', card)).toContainText('Stopped');
    return card;
  });

  await test.step('a held push goes through after the rewrite', async () => {
    const rewrite = hold(bash("git commit -q --amend -m 'Add totals'"));
    const steps = [
      bash(commitFile('totals.txt', TRAILER)),
      finish('Done.'),
      say('Handed in.'),
      rewrite,
      finish('Rewritten.'),
    ];
    const card = await steward.runCard('Add totals', steps);
    await expect(tileIn(page, 'Working', card)).toContainText('Stuck: Claude trailer · push held');
    const { branch, worktree } = await card.show();
    const held = repository.git('-C', worktree.path, 'rev-parse', 'HEAD');
    await expect.poll(() => card.talk.prompts.at(-1)).toContain(held.slice(0, 10));
    expect(repository.git('ls-remote', 'origin', branch)).toBe('');
    rewrite.release();
    await expect(tileIn(page, 'Review', card)).toContainText('Unverified');
    expect(repository.git('-C', repository.remote, 'log', '-1', '--format=%B', branch)).toBe('Add totals');
  });

  await test.step('a third error escalates, and a crash in between refills nothing', async () => {
    await steward.stop('SIGKILL');
    await steward.start();
    await expect(tileIn(page, 'Needs you', outage)).toContainText('Stuck: API error · needs you', { timeout: 180_000 });
    expect(outage.talk.prompts.slice(1)).toEqual([NUDGE, NUDGE]);
    const [{ reason, actions }] = (await outage.show()).incidents;
    expect(reason).toBe('limit_reached');
    expect(Date.parse(actions[1].at) - Date.parse(actions[0].at)).toBeGreaterThanOrEqual(120_000);
  });

  await test.step('all that time, the prompt got no key, the stopped card stayed stopped, and the prose opened nothing', async () => {
    expect((await terminalOf(steward, prompted)).screen()).toContain('Do you want to proceed?');
    expect([prompted.talk.prompts.length, prompted.talk.toolResults]).toEqual([1, []]);
    expect(await stopped.show()).toMatchObject({ status: 'blocked', incidents: [] });
    expect(stopped.talk.requests).toHaveLength(1);
    expect((await steward.run(['task', 'attach', stopped.id])).exitCode).toBe(1);
    expect([(await quoting.show()).incidents, quoting.talk.prompts.length]).toEqual([[], 1]);
  });

  await test.step('a person was told once of each thing', async () => {
    await page.getByRole('link', { name: /^Notifications/ }).click();
    await expect(page.getByRole('list', { name: 'Notifications' }).getByRole('listitem')).toHaveText([
      /Ride out the outage · API error .* it came back after 2 nudges/,
      /Survive a kill .*Which port\?/,
      /Clear the cache · permission prompt/,
    ]);
  });

  await test.step('the day’s digest lists it all', async () => {
    const digestTime = new Date(Date.now() + 65_000).toISOString().slice(11, 16);
    await steward.json('project', 'set', 'shop', `digestTime=${digestTime}`);
    await page.getByRole('link', { name: /^Overview/ }).click();
    const digest = page.getByRole('article', { name: 'Digest of shop' });
    await expect(digest).toContainText('Fix login');
    await expect(digest).not.toContainText('No digest yet', { timeout: 120_000 });
    const lines = (name) => digest.getByRole('list', { name }).getByRole('listitem');
    await expect(lines('Done')).toHaveText([/Fix login/, /Add totals/]);
    await expect(lines('Stuck and why')).toHaveText([
      /Ride out the outage · API error .* nudged 1\/2, nudged 2\/2 · needs you/,
      /Clear the cache · permission prompt/,
      /Fix login · API error .* nudged 1\/2 · the work moved again/,
      /Survive a kill · session ended .* resumed 1\/2 · the work moved again/,
      /Add totals · Claude trailer .* push held · the work moved again/,
    ]);
    await expect(lines('Waiting on you')).toHaveCount(6);
    await expect(digest).toContainText(/Spend\$[\d.]+ · [\d.]+\w? tokens/);
  });

  await test.step('the canary in the panes reached no request, row, job or log', async () => {
    const answers = await Promise.all(responses);
    expect(answers.join()).toContain('Ride out the outage');
    expect(answers.join()).not.toContain(CANARY);
    await steward.stop();
    // The queues are tables in the embedded database, and its write-ahead log keeps rows that are gone.
    const holding = (text) =>
      ['database', 'logs', 'runner'].filter((part) =>
        filesUnder(join(steward.home, part)).some((file) => readFileSync(file).includes(text)),
      );
    expect(holding('Ride out the outage')).toEqual(expect.arrayContaining(['database', 'runner']));
    expect(holding(CANARY)).toEqual([]);
  });
});
