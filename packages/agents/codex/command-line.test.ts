import { PERMISSION_MODES } from '@steward/core';
import { expect, test } from 'vitest';
import { isSession } from './command-line.ts';
import { launch } from './launch.ts';

test.each([
  ['codex', true],
  ['node /usr/bin/codex --no-daemon', true],
  ['node --no-warnings /lib/@openai/codex/bin/codex.js resume --last', true],
  ['/vendor/bin/codex -p review fix', true],
  ['codex -- exec', true],
  ['codex exec fix', false],
  ['node /usr/bin/codex -c a=b -m gpt e', false],
  ['codex app-server', false],
  ['codex --version', false],
  ['codex-code-mode-host', false],
  ['vim codex', false],
  ['node', false],
])('`%s` is a session: %s', (line, expected) => {
  expect(isSession(line.split(' '))).toBe(expected);
});

const git = {
  GIT_CONFIG_COUNT: '2',
  GIT_CONFIG_VALUE_0: 'users-secret',
  GIT_CONFIG_KEY_1: 'k',
  GIT_CONFIG_VALUE_1: 'hook',
};
const REQUEST = {
  ...{ folder: '/round', sessionId: 'id', resume: false, prompt: 'exec', model: null, attributionOff: true },
  tools: { url: 'http://127.0.0.1:1/mcp', token: 'round-secret' },
  cwd: '/work/review',
  gitFolders: ['/repo/.git'],
  env: { CODEX_HOME: '/nowhere', ...git },
};

test.each([null, ...PERMISSION_MODES])('in the mode %s, a launch is a session with no secret in its argv', (mode) => {
  const { argv } = launch({ ...REQUEST, permissionMode: mode });
  expect(isSession(argv)).toBe(true);
  expect(argv.join(' ')).not.toContain('secret');
  expect(argv.includes('--add-dir')).toBe(mode !== 'manual' && mode !== 'plan');
});
