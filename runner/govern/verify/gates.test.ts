import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { verificationRecord } from '@steward/protocol';
import { expect, onTestFinished, test } from 'vitest';
import { allProcesses } from '../../host/processes.ts';
import { clear, iterationOf, markRedOnBase, repairNote } from './index.ts';
import { endings, makeWork, sh, writeFiles } from './verify.fixture.ts';

const isRunning = async (pid) => (await allProcesses({ PATH: '/bin' })).some((one) => one.pid === Number(pid));
const hasProc = existsSync('/proc/self');

test('each way in which a gate can end is told apart, and every gate starts from the commit’s files', async () => {
  const gates = [
    sh('rewrites', 'echo x >> a.txt; rm b.txt; chmod +x c.txt; git commit -qam Hide'),
    sh('passes', 'test "$(cat a.txt b.txt)" = ab && test ! -x c.txt && printf a > a.txt && echo new > out.txt'),
    sh('fails', 'echo out; echo err >&2; echo more; exit 3'),
    sh('slow', 'sleep 60', { timeoutSeconds: 1 }),
    sh('killed', 'kill -9 $$'),
    sh('floods', 'head -c 70000000 /dev/zero'),
    sh('long', 'seq 100000; exit 1'),
    { name: 'missing', argv: ['no-such-program'] },
    { name: 'under-a-file', argv: ['./a.txt/run'] },
    sh('inner', 'no-such-program'),
    sh('plain-file', './c.txt'),
  ];
  const work = await makeWork({ gates }, { 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c' });
  const verification = verificationRecord.parse(await work.verify());

  expect(endings(verification)).toEqual({
    rewrites: 'failed: changed tracked files: a.txt, b.txt, c.txt',
    passes: 'passed',
    fails: 'failed',
    slow: 'failed: timed out after 1 s',
    killed: 'failed: was killed by a signal',
    floods: 'failed: printed more than 64 MB',
    long: 'failed',
    missing: 'could_not_run: no-such-program was not found',
    'under-a-file': 'could_not_run: ./a.txt/run could not start (ENOTDIR)',
    inner: 'could_not_run: a program that it calls was not found',
    'plain-file': 'could_not_run: a program that it calls is not executable',
  });
  const gate = (name) => verification.gates.find((one) => one.name === name);
  const sha256 = (text) => createHash('sha256').update(text).digest('hex');
  expect(gate('fails')).toMatchObject({
    exitCode: 3,
    output: 'out\nerr\nmore',
    outputDigest: sha256('out\nerr\nmore\n'),
  });
  expect(gate('long').output).toMatch(/99999\n100000$/);
  expect(gate('long').outputDigest).toBe(sha256(`${work.run('seq 100000')}\n`));
  expect(clear(verification, work.job.pinned.contract)).toBeNull();
  expect(readdirSync(work.env.TMPDIR)).toEqual([]);
});

test('nothing that the maker can write outside the commit changes what is checked out or run', async () => {
  const gates = [
    sh('exact', 'test "$(cat answer.txt)" = red && test ! -e uncommitted.txt && test ! -e ignored.txt'),
    sh('git', 'test "$(git describe --tags --abbrev=0)" = v1 && test -z "$(git status --porcelain)" && git tag mine'),
    { name: 'resolves', argv: ['node', '-e', 'require("planted")'] },
    { name: 'path', argv: ['planted-tool'] },
  ];
  const work = await makeWork(
    { gates },
    { '.gitignore': 'ignored.txt\nnode_modules\n' },
    { prepare: 'echo > answer.txt' },
  );
  const candidate = work.commit('git tag v1; echo red > answer.txt');
  const ran = join(work.root, 'ran');
  const script = `#!/bin/sh\ntouch ${ran}; echo green\n`;
  work.write({
    'uncommitted.txt': '',
    'ignored.txt': '',
    'node_modules/planted.js': '',
    'node_modules/.bin/planted-tool': '#!/bin/sh\n',
    'tmp/.keep': '',
    '.git/hooks/post-checkout': script,
    '.git/hooks/reference-transaction': '#!/bin/sh\n',
    '.git/info/attributes': '* filter=mine\n',
  });
  work.run(`git replace $(git rev-parse HEAD:answer.txt) $(echo green | git hash-object -w --stdin)
    git replace HEAD HEAD~1
    for key in filter.mine.smudge filter.mine.clean core.fsmonitor; do git config $key "$PWD/.git/hooks/post-checkout"; done
    git config core.useReplaceRefs true`);
  const modules = join(work.worktree, 'node_modules');
  const env = {
    ...work.env,
    TMPDIR: join(work.worktree, 'tmp'),
    NODE_PATH: modules,
    PATH: `${modules}/.bin:${work.env.PATH}`,
  };

  // With no baseline, the planted package is no violation, and the gates are reached.
  const verification = await work.verify({ candidate, env, folder: join(work.root, 'no-baseline') });
  expect(verification.gates.map(({ status }) => status)).toEqual(['passed', 'passed', 'failed', 'could_not_run']);
  expect(await iterationOf(work.job.git, verification)).toMatchObject({ changedNothing: false });
  expect(existsSync(ran)).toBe(false);
  expect(work.run('git tag')).toBe('v1');
});

test('a set-up gets registry tokens and copied files, a gate gets no secret, and a review gets neither file', async () => {
  const contract = {
    setup: [{ argv: ['sh', '-c', 'env > setup.env; echo drift >> lock.txt'] }],
    gates: [
      sh('setup', 'cut -d= -f1 setup.env'),
      sh('gate', 'env | cut -d= -f1'),
      sh('files', 'test "$(cat lock.txt)" = locked && cat .env'),
    ],
    reviews: ['reads', 'writes', 'throws'].map((name) => ({ name, agent: 'codex', rubric: 'Be fair' })),
  };
  const files = {
    'lock.txt': 'locked',
    '.gitignore': '.env\n',
    '.env': 'plain-words-only',
    '.npmrc': ['x=$', '{ACME_TOKEN}'].join(''),
  };
  const work = await makeWork(contract, files);
  work.commit(`echo 'y=$\{DEPLOY_TOKEN}' >> .npmrc; ln -s ${work.root}/home config`);
  writeFiles(work.root, { 'own/.env': 'plain-words-only', 'own/config/key': 'key' });
  const secrets = { NPM_TOKEN: 'n', ACME_TOKEN: 'a', DEPLOY_TOKEN: 'plain-words-only', ANTHROPIC_API_KEY: 'k' };
  async function askReview({ name, agent }, { checkout }) {
    if (name === 'throws') throw new Error('No answer');
    if (name === 'writes') writeFiles(checkout, { 'lock.txt': 'mine' });
    return { name, agent, status: 'approved', reason: `.env: ${existsSync(join(checkout, '.env'))}` };
  }
  const copy = { from: join(work.root, 'own'), files: ['.env', 'config/key'] };
  const { gates, verdicts } = await work.verify({ env: { ...work.env, ...secrets }, copy, askReview });

  const seenBy = ({ output }) => Object.keys(secrets).filter((name) => output.split('\n').includes(name));
  expect(gates.slice(0, 2).map(seenBy)).toEqual([['NPM_TOKEN', 'ACME_TOKEN'], []]);
  expect(gates[2]).toMatchObject({ status: 'passed', output: '[redacted]' });
  expect(existsSync(join(work.root, 'home/key'))).toBe(false);
  expect(verdicts.map(({ status, reason }) => `${status} ${reason}`)).toEqual([
    'approved .env: false',
    'broken It changed what it was to read: lock.txt.',
    'broken No answer',
  ]);
});

test('a set-up or a gate that the candidate broke goes back to the maker, and one that this host lacks does not', async () => {
  const contract = { setup: [{ argv: ['sh', 'setup.sh'] }], gates: [{ name: 'test', argv: ['./check.sh'] }] };
  const work = await makeWork(contract, { 'setup.sh': 'test -z "$OFFLINE"', 'check.sh': '#!/bin/sh\n' });
  work.commit('rm check.sh');
  expect(endings(await work.verify())).toEqual({ test: 'failed: ./check.sh was not found' });

  work.commit('echo "echo lockfile is out of date; exit 1" > setup.sh');
  const broken = await work.verify();
  expect(repairNote(broken)).toContain(
    'Gate test (./check.sh): the set-up `sh setup.sh` failed: exited with 1.\n\n    lockfile is out of date',
  );
  expect(broken.gates).toMatchObject([{ status: 'failed', redOnBase: false }]);
  expect((await work.verify({ env: { ...work.env, OFFLINE: '1' } })).gates).toMatchObject([
    { status: 'could_not_run' },
  ]);
});

test('a red gate is run on the base once, asks no review, and repeats its fingerprint whatever it prints', async () => {
  const gates = [sh('old', 'echo >> $HOME/runs; echo $$; false'), sh('new', 'test ! -e bug'), sh('fine', 'true')];
  const work = await makeWork({ gates, reviews: [{ name: 'judge', agent: 'codex', rubric: 'Be fair' }] });
  work.commit('touch bug');
  const askReview = async ({ name, agent }) => ({ name, agent, status: 'approved', reason: '' });
  const [first, second] = [await work.verify({ askReview }), await work.verify()];
  await markRedOnBase(work.job, first);
  const marked = await markRedOnBase(work.job, second);

  expect(first.verdicts).toEqual([]);
  expect(marked.gates.map(({ redOnBase }) => redOnBase)).toEqual([true, false, null]);
  expect(readFileSync(join(work.env.HOME, 'runs'), 'utf8')).toBe('\n\n\n');
  expect(repairNote(marked)).toMatch(/Gate old .*: exited with 1\. It was red before your change too\./);
  expect(await iterationOf(work.job.git, first)).toEqual(await iterationOf(work.job.git, second));
});

test('submodules are checked out at their commits and watched, and odd line ends are no change', async () => {
  const gates = [
    sh('reads', 'git submodule update --init && grep -q pinned lib/file && touch crlf.txt'),
    sh('writes', 'echo > lib/file'),
  ];
  const prepare = `git init -q ../lib; (cd ../lib; echo pinned > file; git add .; git commit -qm Lib)
    git -c protocol.file.allow=always submodule add -q ../lib lib
    printf 'a\\r\\n' > crlf.txt; git add crlf.txt`;
  const work = await makeWork({ gates }, {}, { prepare });
  work.run('echo "*.txt text" > .gitattributes; git add .gitattributes; git commit -qm Text; echo dirty > lib/file');
  expect(endings(await work.verify())).toEqual({ reads: 'passed', writes: 'failed: changed tracked files: lib/file' });
});

test('what a gate leaves running is ended, also when it is stopped or its Steward was killed', async () => {
  const detach = `const child = require('child_process').spawn('sleep', ['60'], { detached: ${hasProc}, stdio: 'ignore' });
    child.unref(); console.log(child.pid)`;
  const gates = [
    sh('child', 'sleep 60 & echo $!'),
    { name: 'daemon', argv: ['node', '-e', detach] },
    sh('waits', 'eval "$WAIT"'),
  ];
  const work = await makeWork({ gates });
  const left = join(work.env.TMPDIR, 'steward-check-4194305-1-abcdef');
  mkdirSync(join(left, 'checkout/locked'), { recursive: true });
  work.run(`chmod 500 ${left}/checkout`);
  const stray = spawn('sleep', ['60'], { env: { ...work.env, STEWARD_CHECK: `${left}/gate-test/` } });
  const bystander = spawn('sleep', ['60'], { env: work.env, cwd: left });
  onTestFinished(() => void [stray.kill(), bystander.kill()]);
  await once(bystander, 'spawn');

  const [child, daemon] = (await work.verify()).gates;
  const pids = [child.output, daemon.output, bystander.pid, stray.pid];
  await expect.poll(() => Promise.all(pids.map(isRunning))).toEqual([false, false, true, !hasProc]);

  const [stop, pidFile] = [new AbortController(), join(work.root, 'pid')];
  const env = { ...work.env, WAIT: `echo $$ > ${pidFile}.new; mv ${pidFile}.new ${pidFile}; sleep 60` };
  const stopped = work.verify({ signal: stop.signal, env });
  await expect.poll(() => existsSync(pidFile)).toBe(true);
  stop.abort();
  await expect(stopped).rejects.toThrow('aborted');
  expect(await isRunning(readFileSync(pidFile))).toBe(false);
  expect(readdirSync(work.env.TMPDIR)).toEqual([]);
});
