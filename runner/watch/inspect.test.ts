import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seconds, UNKNOWN_SCREEN } from '@steward/core';
import { fail, say } from '@steward/testkit';
import { expect, test } from 'vitest';
import { startHost } from '../runner.fixture.ts';
import { startByHand } from '../slots/slots.fixture.ts';
import { capturePane, captureReader } from './inspect.ts';

test('a person’s screen rule escalates an error that would have been nudged, and explain agrees', async () => {
  const host = await startHost();
  const { env } = host.sandbox;
  const still = await host.run('Stand still', [say('The VPN is down, I think.')]);
  await still.untilShown('I think.');
  appendFileSync(join(env.STEWARD_HOME, 'runner.yaml'), 'screenRules:\n  - { name: vpn, contains: VPN is down }\n');
  await expect.poll(still.incidents).toMatchObject([{ reason: 'screen_rule' }]);
  const card = await host.run('Behind a proxy', [fail(500, 'The VPN is down')]);
  await expect
    .poll(card.incidents)
    .toMatchObject([{ status: 'escalated', reason: 'screen_rule', evidence: { rule: 'vpn' }, actions: [] }]);
  expect(card.talk.prompts).toHaveLength(1);

  const capture = await capturePane({ home: env.STEWARD_HOME, env, target: card.id });
  expect(capture.hooks.map(({ payload }) => payload.hook_event_name)).toContain('StopFailure');
  expect(captureReader(env.STEWARD_HOME)(capture)).toMatchObject({ ...card.incidents()[0].evidence, mayType: false });
  expect(captureReader(env.HOME)(capture)).toMatchObject({ retryable: true, mayType: true });
});

test('an unknown screen gets a line from its own provider, and from no other', async () => {
  const host = await startHost();
  const card = await host.run('Strange screen', [say('Over to you.')]);
  const elsewhere = `ANTHROPIC_BASE_URL=${host.model.url}/ claude`;
  const other = await startByHand(host, 'other', [say('Over to you.')], { agent: elsewhere });
  const own = await startByHand(host, 'own', [say('Over to you.')]);
  async function scribble({ tmux }) {
    if (!(await tmux('capture-pane', '-p')).includes('Something new'))
      writeFileSync((await tmux('display-message', '-p', '#{pane_tty}')).trim(), '\u001b[2J\u001b[HSomething new');
  }
  for (const { tmux } of [card, other, own])
    await expect.poll(() => tmux('capture-pane', '-p')).toMatch(/Over to you[\s\S]*done/);

  async function notes() {
    await Promise.all([card, other, own].map(scribble));
    return [card, other, own].map(({ incidents }) => incidents().at(-1)?.note);
  }
  const line = '{"title":"Test session"}';
  await expect.poll(notes, { timeout: seconds(75), interval: 500 }).toEqual([line, UNKNOWN_SCREEN, line]);
  expect(card.talk.prompts).toHaveLength(1);
}, 150_000);
