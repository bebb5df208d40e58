import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const ALLOWED = [
  ['runner/index.ts', 'runner/link/link.ts'],
  ['runner/link/link.ts', 'runner/approval/answer.ts'],
  ['runner/approval/answer.ts', 'runner/rounds/hands.ts'],
  ['packages/control/notify/telegram/respond.ts', 'packages/control/notify/responses.ts'],
  ['packages/control/notify/responses.ts', 'packages/control/approval/prompts.ts'],
];
const FORBIDDEN = [
  ['runner/watch/act.ts', 'runner/rounds/hands.ts'],
  ['runner/watch/watcher.ts', 'runner/approval/answer.ts'],
  ['runner/rounds/tools.ts', 'runner/approval/answer.ts'],
  ['runner/loop.ts', 'runner/link/link.ts'],
  ['runner/tasks/commands.ts', 'runner/index.ts'],
  ['runner/watch/death.ts', 'runner/terminal/control.ts'],
  ['packages/control/incidents/report.ts', 'packages/control/approval/prompts.ts'],
  ['packages/control/notify/outbox/loop.ts', 'packages/control/notify/responses.ts'],
  ['packages/control/digest/publish.ts', 'packages/control/index.ts'],
];

test('the import rules refuse every way from automatic code to a person’s answer', () => {
  const tree = mkdtempSync(join(tmpdir(), 'steward-imports-'));
  onTestFinished(() => rmSync(tree, { recursive: true }));
  const imports = [...ALLOWED, ...FORBIDDEN];
  for (const file of new Set(imports.flat())) {
    const lines = imports
      .filter(([from]) => from === file)
      .map(([, to]) => `import './${relative(dirname(file), to)}';`);
    mkdirSync(join(tree, dirname(file)), { recursive: true });
    writeFileSync(join(tree, file), lines.join('\n'));
  }
  writeFileSync(join(tree, 'tsconfig.json'), '{}');

  const args = ['--config', join(ROOT, '.dependency-cruiser.js'), '--output-type', 'json', 'runner', 'packages'];
  const { stdout } = spawnSync(join(ROOT, 'node_modules/.bin/depcruise'), args, { cwd: tree, encoding: 'utf8' });
  const refused = JSON.parse(stdout).summary.violations.map(({ from, to }) => [from, to]);
  expect(refused.sort()).toEqual(FORBIDDEN.toSorted());
});

/** Import rules see files, and these can also be had through a package's index or the link. */
test.each([
  [
    'answerPrompt|answer_prompt',
    [
      'apps/server/routes/approval.ts',
      'packages/control/approval/prompts.ts',
      'packages/control/index.ts',
      'packages/control/notify/responses.ts',
      'packages/protocol/approval.ts',
      'runner/approval/answer.ts',
      'runner/link/link.ts',
    ],
  ],
  ['pressForPerson', ['runner/rounds/hands.ts', 'runner/rounds/keys.ts']],
])('%s is named only on a person’s path', (names, files) => {
  const skipped = ['--exclude=*.test.*', '--exclude=*.fixture.*', '--exclude-dir=.next', '--exclude-dir=node_modules'];
  const args = ['-rlE', '--include=*.ts', '--include=*.tsx', ...skipped, names, 'apps', 'packages', 'runner'];
  expect(execFileSync('grep', args, { cwd: ROOT, encoding: 'utf8' }).match(/.+/g).sort()).toEqual(files);
});
