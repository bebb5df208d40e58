import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseConfig } from '../checkouts/config.ts';
import { startOnGitHub } from './github.fixture.ts';

test('each thing that is wrong with the token is named, and mends without a restart', async () => {
  const { github, shop, look, forge, parts } = await startOnGitHub({
    loggedIn: false,
    address: 'git@github.com:acme/shop.git',
  });
  const problemAfter = async (change) => {
    change();
    await look();
    return forge().problem;
  };
  expect(await problemAfter(() => {})).toContain('gh auth login --hostname github.com');
  expect(github.requests).toEqual([]);
  expect(await problemAfter(() => github.logIn('github.com', 'expired'))).toContain(
    'refused the token: Bad credentials',
  );
  expect(await problemAfter(() => github.logIn())).toBeNull();
  expect(await problemAfter(() => Object.assign(shop.settings, { mayPush: false }))).toContain(
    'may only read acme/shop',
  );
  expect(await problemAfter(() => Object.assign(shop, { name: 'acme/hidden' }))).toContain('no repository acme/shop');
  shop.settings.mayPush = true;
  expect(await problemAfter(() => shop.formerNames.push('acme/shop'))).toBeNull();
  expect(forge().repository).toBe('acme/hidden');
  expect(readFileSync(parts.home.journal, 'utf8')).not.toContain(github.token);
});

test('an Enterprise host gets only a token that is for it, and an agent gets none', async () => {
  const env = { GH_TOKEN: 'for-github-com', GH_ENTERPRISE_TOKEN: 'for-some-other-host' };
  const { github, sandbox, look, forge, parts } = await startOnGitHub({ host: 'git.example.com', env });
  await look();
  expect(forge()).toEqual({ repository: 'acme/shop', url: 'https://git.example.com/acme/shop', problem: null });
  expect(github.requests.map(({ authorization }) => authorization)).toEqual([`token ${github.token}`]);
  for (const agent of ['claude', 'codex', 'glm']) {
    expect(JSON.stringify(parts.checkouts.environmentOf(agent))).not.toMatch(/for-github-com|for-some-other/);
  }
  github.logIn('git.example.com', '');
  await look();
  expect(forge()).toBeNull();

  const tokenFile = join(sandbox.root, 'token');
  appendFileSync(parts.home.config, `github: { host: git.example.com, tokenFile: ${tokenFile} }\n`);
  await parts.config.reload();
  await look(0);
  expect(forge().problem).toContain(`${tokenFile} does not hold a token`);
  writeFileSync(tokenFile, `${github.token}\n`);
  await look();
  expect(forge().problem).toBeNull();
});

test('runner.yaml refuses an API address that would carry the token in the clear', () => {
  const yaml = 'version: 1\ngithub:\n  - { host: git.example.com, api: "http://git.example.com/api/v3" }';
  expect(() => parseConfig('runner.yaml', Buffer.from(yaml))).toThrow('line 3: github.0.api must be an https address');
});
