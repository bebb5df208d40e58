import { expect, test } from 'vitest';
import { transcriptRecord } from './formats.ts';
import { progress } from './progress.ts';
import { read } from './read.ts';
import { redrawn, sample, screenOf, withHooks } from './samples.fixture.ts';

const fingerprint = (capture) => progress(capture).fingerprint;
const hook = (name, fields) => ({ hook_event_name: name, ...fields });

test('a hung stream, a retry and a silent tool keep their fingerprints', () => {
  expect(fingerprint(screenOf('stream-hang-30s'))).toBe(fingerprint(screenOf('stream-hang-2min')));
  expect(fingerprint(screenOf('api-429-retrying'))).toBe(fingerprint(screenOf('api-500-retrying-late')));
  const tool = screenOf('working-long-tool');
  expect(fingerprint(redrawn(redrawn(tool, /5s/g, '1h 2m 3s'), '●', ' '))).toBe(fingerprint(tool));
  expect(fingerprint(screenOf('working-long-tool@50x24'))).toBe(fingerprint(tool));
});

test('streamed text and tool output change the fingerprint', () => {
  const [text, tool] = [screenOf('working-streaming'), screenOf('decoy-tool-live-output')];
  expect(fingerprint(redrawn(text, /Step 6.*/, '$&\n\n  Step 7'))).not.toBe(fingerprint(text));
  expect(fingerprint(redrawn(tool, '3 lines', '4 lines'))).not.toBe(fingerprint(tool));
});

test('a closing question is seen by each source alone, however long the reply, until the next prompt', () => {
  const idle = sample('decoy-prose-api-error');
  const text = `\`\`\`\n${'code\n'.repeat(900)}\`\`\`\n${'Words. '.repeat(900)}\n\nShall I merge it?`;
  const answer = { type: 'assistant', timestamp: idle.now, message: { stop_reason: 'end_turn', content: text } };
  const bare = screenOf('decoy-prose-api-error');
  const asking = [
    withHooks(bare, hook('Stop', { last_assistant_message: text })),
    { ...bare, records: [transcriptRecord.parse(answer)] },
    redrawn(bare, /^.*✻/m, '  Shall I merge it?\n\n✻'),
  ];
  const asks = (capture) => progress(capture).endsWithQuestion;
  expect([idle, bare, ...asking].map(asks)).toEqual([false, false, true, true, true]);
  expect(asking.map((capture) => read(capture).state)).toEqual(['idle', 'idle', 'idle']);
  expect(asking.map((capture) => withHooks(capture, hook('UserPromptSubmit', { prompt: 'Yes' }))).some(asks)).toBe(
    false,
  );
});

test('a task’s report and a wake-up are not prompts', () => {
  const waiting = sample('scheduled-wakeup');
  for (const prompt of ['check CI', '<task-notification>']) {
    expect(progress(withHooks(waiting, hook('UserPromptSubmit', { prompt })))).toEqual(progress(waiting));
  }
  const prompted = withHooks(waiting, hook('UserPromptSubmit', { prompt: 'Go on' }));
  expect(progress(prompted).promptedAt).toBe(Date.parse(waiting.now));
});

test('a subagent’s work is movement, and its failure ends no turn', () => {
  const waiting = sample('subagent-running');
  const busy = withHooks(waiting, hook('PostToolUse', { agent_id: 'a1' }), hook('StopFailure', { agent_id: 'a1' }));
  expect(progress(busy)).toEqual({ ...progress(waiting), movedAt: Date.parse(waiting.now) });
});

test('an interruption and an exit last until a person continues', () => {
  const ending = [hook('Interrupt', { source: 'user' }), hook('SessionEnd', { reason: 'prompt_input_exit' })];
  const after = (...more) => progress(withHooks(screenOf('exited'), ...ending, ...more));
  const restart = hook('SessionStart', { source: 'resume' });
  expect(after()).toMatchObject({ interrupted: true, exited: true });
  expect(after(restart)).toMatchObject({ interrupted: true, exited: false });
  expect(after(restart, hook('UserPromptSubmit', { prompt: 'Go on' }))).toMatchObject({ interrupted: false });
});
