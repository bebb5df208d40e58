import { GOVERN_LIMITS, LIMITS } from '@steward/core';
import { expect, test } from 'vitest';
import { forbiddenBy } from './forbidden.ts';
import { gateEnvironment } from './secrets.ts';
import { repairNote } from './words.ts';

test.each([
  [['.github/**'], ['.github/workflows/ci.yml', '.GITHUB/.x', '.github'], ['.githubx/a', 'a/.github/b']],
  [['tests'], ['tests/a/b.js', 'pkg/tests/a.js', 'tests'], ['tests.js', 'contests/a']],
  [['/tests/'], ['tests/a.js'], ['pkg/tests/a.js']],
  [['*.{snap,lock}'], ['a.snap', 'x/.y/.z.lock', 'line\nbreak.snap'], ['a.snapshot']],
  [['src/*.ts'], ['src/a.ts'], ['src/deep/a.ts']],
  [['app/(shop)/[id]'], ['app/(shop)/[id]/page.tsx'], ['app/shop/[id]/page.tsx']],
  [['caf\u00e9/**'], ['cafe\u0301/menu'], ['cafe/menu']],
  [['tests', '!tests/new/**'], ['tests/a.js'], ['tests/new/a.js', 'src/a.js']],
])('%j forbids %j and not %j', (patterns, forbidden, free) => {
  expect([...forbidden, ...free].filter(forbiddenBy(patterns))).toEqual(forbidden);
});

test('a gate’s environment loses secrets by name and by look, and keeps the rest', () => {
  const names =
    `ANTHROPIC_API_KEY ANTHROPIC_BASE_URL CLAUDE_CODE_OAUTH_TOKEN OPENAI_API_KEY CODEX_HOME GH_TOKEN NPM_TOKEN
    AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY PGPASSWORD MYSQL_PWD SENTRY_DSN npm_config__auth STRIPE_KEY SSH_AUTH_SOCK
    GIT_ASKPASS GOOGLE_APPLICATION_CREDENTIALS GIT_CONFIG_VALUE_3 GIT_OBJECT_DIRECTORY`.split(/\s+/);
  const byLook = {
    MIRROR: 'https://user:pw@example.com/simple',
    MINE: `ghp_${'a'.repeat(36)}`,
    BLOB: 'q8Zr4TbV1nXw7LmK3pYc9HdF2sGj6AeU',
    FLAGS: '--password=hunter2',
  };
  const kept = {
    PATH: '/opt/jdk21/bin:/usr/bin',
    HOME: '/Users/sk-lindqvist-andersson',
    TMPDIR: '/var/folders/zX/8fK2mQ9x1Lw3nB7cV5tR0000gn/T/',
    GIT_AUTHOR_NAME: 'Ann',
    KEYBOARD: 'us',
    TOKENIZERS_PARALLELISM: 'false',
    API_URL: 'http://localhost:3000/v1',
    GITHUB_SHA: '9289a1b3f377ca835d73fd50954a5e22128b9ebd',
    CI: 'mine',
  };
  expect(gateEnvironment({ ...Object.fromEntries(names.map((name) => [name, 'x'])), ...byLook, ...kept })).toEqual({
    ...kept,
    GIT_TERMINAL_PROMPT: '0',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'credential.helper',
    GIT_CONFIG_VALUE_0: '',
  });
});

test('the note to the maker names every red gate and ends whole, however much they printed', () => {
  const gates = Array.from({ length: GOVERN_LIMITS.gates }, (_, index) => ({
    name: `gate-${index}`.padEnd(LIMITS.nameChars, 'x'),
    command: 'c'.repeat(2000),
    status: 'failed',
    detail: 'd'.repeat(2000),
    redOnBase: true,
    output: `${'😀\n'.repeat(2600)}end ${index}.`,
  }));
  const note = repairNote({ candidate: 'a'.repeat(40), gates, verdicts: [] });
  expect(note.length).toBeLessThanOrEqual(LIMITS.messageChars - 1000);
  expect(note).not.toMatch(/\p{Cs}/u);
  expect(gates.filter(({ name }, index) => !note.includes(name) || !note.includes(`end ${index}.`))).toEqual([]);
  expect(note).toMatch(/or node_modules\.$/);
});
