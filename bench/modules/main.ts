/** What it costs to look for tampering in a `node_modules` of 50,000 files, against `cat` reading them all once. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { parseContract, pinContract } from '../../runner/govern/contract/index.ts';
import { noteBaseline, violationsIn } from '../../runner/govern/verify/index.ts';
import { Git } from '../../runner/host/git.ts';

const PACKAGES = 1000;
const FILES_EACH = 50;
const FILE_BYTES = 6000;
const MOST_TIMES = 3;

const { values: options } = parseArgs({ options: { check: { type: 'boolean' } } });
const root = mkdtempSync(join(tmpdir(), 'steward-bench-'));
const worktree = join(root, 'work');
const env = { PATH: process.env.PATH ?? '', HOME: root, GIT_CONFIG_NOSYSTEM: '1' };
const sh = (script: string): string => execFileSync('sh', ['-ec', script], { cwd: worktree, env }).toString().trim();

function install(): void {
  rmSync(join(worktree, 'node_modules'), { recursive: true, force: true });
  for (let number = 0; number < PACKAGES; number++) {
    const folder = join(worktree, `node_modules/package-${number}`);
    mkdirSync(join(folder, 'lib'), { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{"version":"1.0.0"}');
    for (let file = 1; file < FILES_EACH; file++) {
      writeFileSync(join(folder, `lib/${file}.js`), `${number} ${file}`.padEnd(FILE_BYTES));
    }
  }
}

async function time(name: string, work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  const ms = performance.now() - startedAt;
  console.log(`${name.padEnd(28)}${(ms / 1000).toFixed(2)} s`);
  return ms;
}

try {
  install();
  sh('git init -q; git -c user.name=Bench -c user.email=bench@localhost commit -q --allow-empty -m Start');
  const pinned = pinContract(parseContract('contract', Buffer.from('version: 1')));
  const look = { git: new Git(worktree, env), base: sh('git rev-parse HEAD'), worktree, pinned, folder: root };
  const finds = (expected: number) => async (): Promise<void> => {
    const found = (await violationsIn(look)).length;
    if (found !== expected) throw new Error(`It found ${found} violations, not ${expected}.`);
  };
  const reading = await time('cat every file', () => sh('find node_modules -type f -exec cat {} + > /dev/null'));
  await time('note the baseline', () => noteBaseline(look));
  const unchanged = await time('check, nothing changed', finds(0));
  appendFileSync(join(worktree, 'node_modules/package-500/lib/7.js'), '!');
  await time('check, one file patched', finds(1));
  install();
  await time('check, after a reinstall', finds(0));
  console.log(`A check takes ${(unchanged / reading).toFixed(1)} times as long as cat. The target is ${MOST_TIMES}.`);
  if (options.check && unchanged > MOST_TIMES * reading) process.exitCode = 1;
} finally {
  rmSync(root, { recursive: true, force: true });
}
