import { describe, expect, test } from 'vitest';
import { AGENTS } from './agents.ts';
import { redrawn, sample } from './claude/samples.fixture.ts';
import { CAPTURES } from './codex/samples.fixture.ts';
import { exactRowsOf } from './screen.ts';

const KEYS = { approve: '1', deny: 'Escape' };
const UNKNOWN = { doubts: ['unrecognised'], keys: null };
const plain = (capture) => ({ ...capture, screen: exactRowsOf(capture.screen).join('\n') });

describe('Claude Code', () => {
  const COMMAND_ROW = /^ touch marker\.txt$/m;
  const prompt = plain(sample('permission-bash'));
  const { request } = AGENTS.claude;

  test('gives the request without its menu', () => {
    expect(request(prompt)).toMatchObject({ doubts: [], keys: KEYS });
    expect(request(prompt).text).toMatch(/^Bash command\n.*\ntouch marker\.txt\n╌+\nDo you want to proceed\?$/s);
  });

  test.each([
    ['a command that quotes a menu', COMMAND_ROW, ' │ cat <<X\n ❯ 1. No\n 2. Yes', { doubts: [], keys: KEYS }],
    ['a request whose top is off the screen', /^.*Bash command\n/s, '', { doubts: ['cut'], keys: KEYS }],
    ['a request that says it left lines out', COMMAND_ROW, '$& … +12 lines', { doubts: ['cut'] }],
    ['a selection that was moved', /❯ 1\. Yes\n {3}2\./, '  1. Yes\n ❯ 2.', UNKNOWN],
    ['a first option that approves for good', '1. Yes', '1. Yes, and don’t ask again', UNKNOWN],
    ['an unlisted title', 'Bash command', 'Ready to code?', UNKNOWN],
    ['something drawn below the menu', /$/, '\n❯ a draft', UNKNOWN],
  ])('%s', (_, from, to, expected) => {
    const changed = redrawn(prompt, from, to);
    expect(changed.screen).not.toBe(prompt.screen);
    expect(request(changed)).toMatchObject(expected);
  });
});

describe('Codex', () => {
  const COMMAND = 'git commit --allow-empty -m fix';
  const patchOf = (lines) => `*** Begin Patch\n*** Add File: notes.md\n${lines}\n*** End Patch`;
  function request(name, string, timestamp = '2026-01-01T00:00:00Z') {
    const payload = { type: 'custom_tool_call', name: 'exec', input: `await tools.run(${JSON.stringify(string)})` };
    const records = string === null ? [] : [{ timestamp, type: 'response_item', payload }];
    return AGENTS.codex.request({ ...CAPTURES[name], records });
  }

  test.each([
    ['the command that was recorded', 'approval-command', COMMAND, []],
    ['a command with more to it than is shown', 'approval-command', `${COMMAND} && rm notes.md`, ['cut']],
    ['a command with no record', 'approval-command', null, ['cut']],
    ['a character that the screen dropped', 'approval-command', COMMAND.replace('fix', 'f\u200Bix'), ['misleading']],
    ['the patch that was recorded', 'approval-patch', patchOf('+notes'), []],
    ['a patch with more lines than are shown', 'approval-patch', patchOf('+notes\n+more'), ['cut']],
  ])('%s', (_, name, string, doubts) => {
    expect(request(name, string)).toMatchObject({ doubts, keys: KEYS });
  });

  test('the same command in a later call is another occasion', () => {
    const [first, later] = [undefined, '2026-01-01T00:00:01Z'].map((at) => request('approval-command', COMMAND, at));
    expect(later.text).toBe(first.text);
    expect(later.occasion).not.toBe(first.occasion);
  });

  test('a menu in other words has no keys', () => {
    expect(request('perm-codex-mcp', null)).toMatchObject(UNKNOWN);
  });
});
