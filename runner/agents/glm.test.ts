import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { finish, say, startFakeModel } from '@steward/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { glmEnvironment } from '../checkouts/glm.ts';
import { missingPrograms } from '../host/environment.ts';
import { startHost } from '../runner.fixture.ts';
import { reported } from './wire.fixture.ts';

const TOKEN = 'made-up-glm-token';

test('a GLM card waits for its token, and then runs with that token at its own address only', async () => {
  const [host, glm] = [await startHost(), await startFakeModel()];
  onTestFinished(() => glm.close());
  const { root, env } = host.sandbox;
  const tokenFile = join(root, 'glm-token');
  appendFileSync(join(env.STEWARD_HOME, 'runner.yaml'), `glm: { baseUrl: "${glm.url}", tokenFile: ${tokenFile} }\n`);
  glm.conversation('Use GLM').script(finish('From GLM.'));
  const card = await host.run('Use GLM', [], { agent: 'glm' });
  await card.until('queued');
  expect(reported(host, 'checkout').at(-1).hindrances).toMatchObject([{ agent: 'glm', kind: 'agent_missing' }]);

  writeFileSync(tokenFile, `${TOKEN}\n`);
  await card.until('review');
  expect([[...glm.credentials], [...host.model.credentials]]).toEqual([[TOKEN], []]);
  expect(existsSync(join(env.STEWARD_HOME, 'runner/glm/projects'))).toBe(true);
  expect(existsSync(join(env.CLAUDE_CONFIG_DIR, 'projects'))).toBe(false);

  const other = await host.run('Use Claude', [say('From Claude.')]);
  await other.untilShown('From Claude.');
  expect([...host.model.credentials]).toEqual([env.ANTHROPIC_API_KEY]);
  expect(host.control.wire.join() + readFileSync(join(env.STEWARD_HOME, 'runner/journal.jsonl'))).not.toContain(TOKEN);
});

test('nothing of the user’s Claude account reaches GLM, even with no token of its own', () => {
  const account = {
    ANTHROPIC_API_KEY: 'a',
    ANTHROPIC_MODEL: 'b',
    CLAUDE_CODE_OAUTH_TOKEN: 'c',
    CLAUDE_CODE_USE_BEDROCK: '1',
  };
  const env = { ...account, CLAUDE_CONFIG_DIR: '/user', PATH: '/bin' };
  expect(glmEnvironment(env, '/glm', undefined)).toEqual({ CLAUDE_CONFIG_DIR: '/glm', PATH: '/bin' });
});

test('one agent CLI is enough', async () => {
  const bin = mkdtempSync(join(tmpdir(), 'steward-'));
  onTestFinished(() => rmSync(bin, { recursive: true }));
  expect(await missingPrograms({ PATH: bin })).toEqual(['tmux', 'git', 'claude']);
  symlinkSync(process.execPath, join(bin, 'codex'));
  expect(await missingPrograms({ PATH: bin })).toEqual(['tmux', 'git']);
});
