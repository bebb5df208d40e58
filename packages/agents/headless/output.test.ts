import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_LINE_BYTES } from '../json-files.ts';
import { OutputReader } from './output.ts';

const NOW = Date.parse('2026-03-01T01:00:00Z');
const result = (fields) => ({ type: 'result', subtype: 'success', session_id: 's1', ...fields });
const FAILED = result({ is_error: true, result: 'API Error: 529 Overloaded', api_error_status: 529 });
const bytes = (...lines) =>
  Buffer.from(lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n'));

function read(chunks, agent = null) {
  const mentions = [];
  const reader = new OutputReader(agent, 'UTC', (mention) => mentions.push(mention));
  for (const chunk of chunks) reader.take('stdout', chunk, NOW);
  reader.end(NOW);
  return { failure: reader.failure, mentions };
}

test.each([
  [[FAILED], 'server_error', true],
  [[[{ type: 'system', session_id: 's1' }, FAILED]], 'server_error', true],
  [['API Error: 500 Internal server error', 'step 2 failed'], 'server_error', false],
  [['Invalid API key · Please run /login'], 'login_needed', false],
  [
    [{ type: 'turn.failed', error: { message: 'unexpected status 401 Unauthorized: Incorrect API key' } }],
    'login_needed',
    true,
  ],
  [['OpenAI Codex v0.177.3', '\u001b[31mERROR:\u001b[0m You’ve hit your usage limit.'], 'usage_limit', false],
])('%j is %s', (lines, reason, certain) => {
  expect(read([bytes(...lines)]).failure).toMatchObject({ trouble: { reason }, certain });
});

test.each([
  [['The log says API Error: 500']],
  [['Not logged in', 'ERROR: connection refused']],
  [['API Error: 500', ...Array(8).fill('carrying on')]],
  [[result({ result: 'API Error: 500' })]],
  [[result({ is_error: true, subtype: 'error_max_turns' })]],
  [[FAILED, result({ result: 'Done' })]],
  [[{ type: 'result', is_error: true, result: 'API Error: 500' }]],
])('%j is no failure', (lines) => {
  expect(read([bytes(...lines)]).failure).toBeNull();
});

test('a limit in text has its reset time', () => {
  const { failure } = read([bytes("You've hit your limit · resets 3:10am (UTC)")]);
  expect(failure.trouble).toEqual({ kind: 'quota', reason: 'usage_limit', resetsAt: Date.parse('2026-03-01T03:10Z') });
});

test('Codex’s input tokens are counted without the cached ones', () => {
  const usage = { input_tokens: 1000, cached_input_tokens: 400, output_tokens: 50 };
  const { mentions } = read([bytes({ type: 'thread.started', thread_id: 't1' }, { type: 'turn.completed', usage })]);
  expect(mentions.at(-1)).toMatchObject({
    sessionId: 't1',
    totals: [['codex', { input: 600, cacheRead: 400, output: 50 }]],
  });
});

test('retrying is not activity, and a dot of progress is', () => {
  const reader = new OutputReader('codex', 'UTC', () => {});
  const retry = { type: 'error', message: 'Reconnecting... 2/5' };
  reader.take('stderr', bytes('ERROR: Reconnecting... 1/5', retry, ''), 1);
  expect(reader.activeAt).toBeNull();
  reader.take('stdout', bytes('.'), 2);
  expect(reader.activeAt).toBe(2);
});

test('an endless line is dropped, and the next one is read', () => {
  const filler = Buffer.alloc(MAX_LINE_BYTES, 'x');
  const { mentions } = read([
    bytes('{"type":"system","session_id":"long","text":"'),
    filler,
    filler,
    bytes('"}', FAILED),
  ]);
  expect(mentions.map(({ sessionId }) => sessionId)).toEqual(['s1']);
});

test('neither noise before a record nor where the chunks break changes what is read', () => {
  fc.assert(
    fc.property(fc.uint8Array(), fc.json(), fc.nat(), (noise, json, place) => {
      const all = Buffer.concat([noise, bytes('', json, FAILED)]);
      const cut = place % all.length;
      expect(read([all.subarray(0, cut), all.subarray(cut)]).failure?.trouble.reason).toBe('server_error');
    }),
    { seed: 1 },
  );
});
