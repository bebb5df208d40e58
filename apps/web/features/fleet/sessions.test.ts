import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { attachCommand, fits } from './sessions.ts';

const slot = {
  type: 'slot',
  name: 'api:0.0',
  project: { name: 'shop' },
  runner: { name: 'build-2' },
  agent: 'codex',
  chip: { text: 'Idle', tone: 'neutral' },
  pane: { target: 'api:0.0', folder: '/code/shop' },
};

test.each([
  [{}, true],
  [{ project: 'shop', type: 'slot', search: ' CODEX  build-2 ' }, true],
  [{ search: 'codex build-3' }, false],
  [{ project: 'blog' }, false],
  [{ type: 'run' }, false],
  [{ stuck: true }, false],
])('an idle Codex slot fits %j: %s', (filters, expected) => {
  expect(fits(slot, filters)).toBe(expected);
});

test.each(['/tmp/tmux-1000/default', `/tmp/it's $(echo not) "here"; *`])('a shell reads %s as one word', (socket) => {
  const words = execFileSync('/bin/sh', ['-c', `printf '%s\\n' ${attachCommand({ socket, id: '%3' })}`], {
    encoding: 'utf8',
    env: {},
  });
  expect(words.trimEnd().split('\n')).toEqual(['tmux', '-S', socket, 'attach', '-t', '%3']);
});
