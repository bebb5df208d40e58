import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { denialIn, openPrompt, PROMPT_IS_GONE, PROMPT_STAYS_ON_HOST } from '@steward/core';
import { say, tool } from '@steward/testkit';
import { expect, test } from 'vitest';
import { startHost } from '../runner.fixture.ts';

const ASKING = {
  claude: { description: 'Keep a tally' },
  codex: { sandbox_permissions: 'require_escalated', justification: 'Keep a tally' },
};

/** A card whose agent asks for the same command twice, and then for another. */
async function startTally(host, agent) {
  const tally = (word) => tool('Bash', { command: `echo ${word} >> tally.txt`, ...ASKING[agent] });
  const steps = [tally('same'), tally('same'), tally('unwanted'), say('As you wish.')];
  const card = await host.run(`Tally by ${agent}`, steps, { agent, permissionMode: 'manual' });
  const incident = () => card.incidents().at(-1) ?? null;
  const prompts = [];
  return {
    ...{ ...card, incident, prompts },
    tallied: () => readFileSync(join(card.task().worktree.path, 'tally.txt'), 'utf8'),
    answer: ({ id: promptId }, choice, by = 'Ann') =>
      host.control.ask({ ask: 'answer_prompt', taskId: card.id, promptId, choice, by }),
    async nextPrompt() {
      const last = prompts.at(-1)?.id;
      await expect.poll(() => openPrompt(incident())?.id ?? last).not.toBe(last);
      prompts.push(openPrompt(incident()));
      return prompts.at(-1);
    },
  };
}

test('in the real Claude Code and Codex, an answer reaches its own prompt once, and no other', async () => {
  const host = await startHost();
  const cards = [await startTally(host, 'claude'), await startTally(host, 'codex')];
  const inBoth = (stage) => Promise.all(cards.map(stage));

  await inBoth(({ incident }) => expect.poll(incident).toMatchObject({ kind: 'permission_prompt' }));
  expect(host.control.wire.join()).not.toContain('tally.txt');
  host.control.set({ shipContent: true });

  await inBoth(async (card) => {
    const first = await card.nextPrompt();
    expect(first).toMatchObject({ text: expect.stringContaining('echo same >> tally.txt'), doubts: [], answer: null });
    await card.tmux('copy-mode');
    expect((await card.answer(first, 'approve')).refusal).toContain('copy mode');
    await card.tmux('send-keys', '-X', 'cancel');
    const replies = await Promise.all([card.answer(first, 'approve'), card.answer(first, 'approve', 'Bob')]);
    expect(replies.filter(({ refusal }) => refusal === null)).toHaveLength(1);

    expect((await card.nextPrompt()).text).toBe(first.text);
    expect((await card.answer(first, 'approve')).refusal).toBe(PROMPT_IS_GONE);
    expect(card.tallied()).toBe('same\n');
  });

  // Answered in the terminal while the runner is away, so only the pane can say that the second prompt is gone.
  await host.stop();
  await inBoth(async (card) => {
    await card.tmux('send-keys', '1');
    await card.untilShown('unwanted');
  });
  await host.start();

  await inBoth(async (card) => {
    expect((await card.answer(card.prompts[1], 'approve')).refusal).not.toBeNull();
    await card.nextPrompt();
  });

  host.control.set({ shipContent: false });
  await inBoth(async (card) => {
    expect((await card.answer(card.prompts[2], 'approve')).refusal).toBe(PROMPT_STAYS_ON_HOST);
    await expect.poll(() => card.incident().prompt.text).toBeNull();
  });
  host.control.set({ shipContent: true });

  await inBoth(async (card) => {
    expect((await card.answer(await card.nextPrompt(), 'deny')).refusal).toBeNull();
    await expect.poll(() => denialIn(card.incident())).toMatchObject({ choice: 'deny', by: 'Ann' });
    expect(card.talk.prompts).toHaveLength(1);

    await host.control.command(card.id, { verb: 'note', text: 'Leave the tally alone.' });
    await card.untilShown('As you wish.');
    expect(card.talk.prompts.slice(1)).toEqual([expect.stringContaining('Leave the tally alone.')]);
    expect(card.tallied()).toBe('same\nsame\n');
  });
});
