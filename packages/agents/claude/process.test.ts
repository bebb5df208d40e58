import { expect, test } from 'vitest';
import { isSession } from './process.ts';

test.each([
  ['claude', true],
  ['/usr/local/bin/claude --resume abc --model opus', true],
  ['claude fix the mcp server', true],
  ['claude --name mcp', true],
  ['claude -- -p is broken', true],
  ['/home/dev/.local/share/claude/versions/2.1.358 -c', true],
  ['/Users/dev/My Tools/claude/versions/2.1.358', true],
  ['/usr/lib/node_modules/@anthropic-ai/claude-code/bin/claude.exe', true],
  ['node --no-warnings /usr/lib/node_modules/@anthropic-ai/claude-code/cli.js', true],
  ['node /usr/bin/claude --continue', true],
  ['claude -p hello', false],
  ['claude --model haiku --print', false],
  ['claude mcp serve', false],
  ['claude --verbose update', false],
  ['claude --version', false],
  ['node /usr/bin/claude -p hello', false],
  ['node server.js claude', false],
  ['/usr/bin/vim notes/claude', false],
  ['less claude', false],
  ['/opt/other/versions/1.2.3', false],
  ['', false],
])('“%s” is a session: %s', (command, expected) => {
  expect(isSession(command.split(' '))).toBe(expected);
});
