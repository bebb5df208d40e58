import { expect, test } from 'vitest';
import { keptVariables, secretsIn, unitVariables } from './environment.ts';

const NODE = '/opt/node/bin/node';
const inUnit = (shell) => Object.keys(unitVariables(shell, NODE)).filter((name) => name !== 'PATH');

test('the unit has the shell’s PATH, with Node’s own folder last', () => {
  expect(unitVariables({ PATH: '/run/fnm/1/bin::/usr/bin' }, NODE).PATH).toBe('/run/fnm/1/bin:/usr/bin:/opt/node/bin');
});

test.each([
  ['CLAUDE_CONFIG_DIR', '/home/ann/.claude-work'],
  ['CODEX_HOME', '/home/ann/.codex-work'],
  ['ANTHROPIC_BASE_URL', 'https://gateway.example.com:8443/v1'],
  ['XDG_CONFIG_HOME', '/home/ann/etc'],
  ['GIT_SSH_COMMAND', 'ssh -i /home/ann/.ssh/deploy'],
  ['https_proxy', 'http://proxy:3128'],
  ['JAVA_HOME', '/opt/jdk'],
  ['SSH_AUTH_SOCK', '/run/user/1000/keyring/ssh'],
])('%s goes into the unit', (name, value) => {
  expect(inUnit({ [name]: value })).toEqual([name]);
});

test.each([
  ['ANTHROPIC_API_KEY', 'made-up'],
  ['ANTHROPIC_AUTH_TOKEN', 'made-up'],
  ['ANTHROPIC_CUSTOM_HEADERS', 'x-team: made-up'],
  ['CLAUDE_CODE_OAUTH_TOKEN', 'made-up'],
  ['CLAUDE_CODE_CLIENT_KEY_PASSPHRASE', 'made-up'],
  ['AWS_BEARER_TOKEN_BEDROCK', 'made-up'],
  ['AWS_SECRET_ACCESS_KEY', 'made-up'],
  ['GITHUB_TOKEN', 'made-up'],
  ['OPENROUTER_API_KEY', 'made-up'],
  ['GIT_CONFIG_VALUE_0', 'made-up'],
  ['HTTPS_PROXY', 'http://ann:made-up@proxy:3128'],
  ['OPENAI_BASE_URL', 'https://gateway.example.com/?key=made-up'],
])('%s is a secret: it stays out of the unit, and is named', (name, value) => {
  expect([inUnit({ [name]: value }), secretsIn({ [name]: value })]).toEqual([[], [name]]);
});

test.each([
  [{ SSH_AUTH_SOCK: '/tmp/ssh-XXXXabcd/agent.1234' }],
  [{ SSH_AUTH_SOCK: '/home/ann/.ssh/forwarded', SSH_CONNECTION: '10.0.0.1 50000 10.0.0.2 22' }],
  [{ GIT_ASKPASS: '/opt/editor/askpass.sh', CLAUDE_CODE_SSE_PORT: '4000', STEWARD_TOKEN: 'made-up', EDITOR: 'vi' }],
])('what belongs to this terminal stays behind: %j', (shell) => {
  expect([inUnit(shell), secretsIn(shell)]).toEqual([[], []]);
});

test('what is kept lasts through a second install, until the shell changes or empties it', () => {
  const shell = { DATABASE_URL: 'postgresql://db/steward', STEWARD_TOKEN: 'a person’s', A: 'one', B: 'two' };
  const first = keptVariables(shell, 'up', {}, ['A', 'B']);
  expect(first).toEqual({ DATABASE_URL: shell.DATABASE_URL, A: 'one', B: 'two' });
  expect(keptVariables({ A: 'new', B: '' }, 'up', first, [])).toEqual({ DATABASE_URL: shell.DATABASE_URL, A: 'new' });
  expect(keptVariables(shell, 'runner', {}, [])).toEqual({});
  expect(() => keptVariables({}, 'runner', {}, ['KEY=made-up'])).toThrow('and KEY=… is not one');
});
