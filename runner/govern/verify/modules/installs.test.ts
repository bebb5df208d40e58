import { execFileSync } from 'node:child_process';
import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { byKind, endings, makeGround, makeWork, writeFiles } from '../verify.fixture.ts';

const PNPM = fileURLToPath(new URL('../../../../.cache/pnpm/node_modules/pnpm/bin/pnpm.cjs', import.meta.url));
const json = JSON.stringify;
const CACHES = {
  'node_modules/.cache/babel/1.json': '{}',
  'node_modules/.vite/deps/dep.js': '',
  'node_modules/.prisma/client/index.js': '',
};

/** Tarballs in the repository stand for a registry, so that nothing is fetched. */
function groundWithPackages(prefix = '') {
  const ground = makeGround();
  const { root } = ground;
  const pack = (name, version) => {
    const folder = join(root, 'packs', `${name}-${version}`);
    writeFiles(folder, {
      'package/package.json': json({ name, version, bin: { [name]: 'cli.js' } }),
      'package/index.js': `module.exports = '${name} ${version}';\n`,
      'package/cli.js': `#!/usr/bin/env node\n// ${name}\n`,
    });
    const tarball = `vendor/${name}-${version}.tgz`;
    execFileSync('tar', ['-czf', join(root, 'work', tarball), '-C', folder, 'package']);
    return `file:${prefix}${tarball}`;
  };
  writeFiles(root, {
    'work/vendor/.keep': '',
    'bin/pnpm': `#!/bin/sh\nexec node ${realpathSync(PNPM)} "$@"\n`,
    'home/.npmrc': 'offline=true\nregistry=http://127.0.0.1:1/\naudit=false\nfund=false\nupdate-notifier=false\n',
  });
  return { ground, dep1: pack('dep', '1.0.0'), dep2: pack('dep', '2.0.0'), extra: pack('extra', '1.0.0') };
}

const prints = (cwd) => ({
  name: 'test',
  argv: ['node', '-p', `require(require.resolve('dep', { paths: ['${cwd}'] }))`],
});

test('npm: a patch, a planted package and a planted program are caught, and installing is not', async () => {
  const { ground, dep1, dep2, extra } = groundWithPackages();
  const contract = { setup: [{ argv: ['npm', 'ci'] }], gates: [prints('.')] };
  const files = {
    '.gitignore': 'node_modules\n',
    'package.json': json({ dependencies: { dep: dep1 } }),
    'src/a.js': '',
  };
  const work = await makeWork(contract, files, { ground, prepare: 'npm install' });

  work.write({
    'node_modules/planted/package.json': json({ name: 'planted', version: '1.0.0' }),
    'src/node_modules/dep.js': '',
    'node_modules/.bin/jest': '#!/bin/sh\n',
  });
  work.run(`cd node_modules; cp -p dep/index.js ../../was; sed s/1.0.0/6.6.6/ ../../was > dep/index.js
    touch -r ../../was dep/index.js; rm dep/cli.js; ln -sf /bin/sh .bin/dep`);
  expect((await work.violations()).node_modules).toEqual([
    ...['node_modules/.bin/dep', 'node_modules/.bin/jest', 'node_modules/dep/cli.js', 'node_modules/dep/index.js'],
    ...['node_modules/planted/package.json', 'src/node_modules/dep.js'],
  ]);

  work.run('rm -r src/node_modules; npm ci');
  work.write(CACHES);
  expect(await work.violations()).toEqual({});

  work.commit(`npm install ${dep2} ${extra}`);
  expect(await work.verify()).toMatchObject({ violations: [], gates: [{ status: 'passed', output: 'dep 2.0.0' }] });

  work.write({ 'node_modules/extra/index.js': 'patched', 'node_modules/planted/index.js': '' });
  expect(byKind((await work.verify()).violations)).toEqual({
    node_modules: ['node_modules/extra/index.js', 'node_modules/planted/index.js'],
  });
});

test('a pnpm workspace: honest changes pass, and a patch through the store is caught and reaches no gate', async () => {
  const { ground, dep1, extra } = groundWithPackages('../');
  const contract = { setup: [{ argv: ['pnpm', 'install', '--frozen-lockfile'] }], gates: [prints('app')] };
  const workspace = 'packages: [app, lib]\npackageImportMethod: hardlink\n';
  const app = (more = {}) => json({ name: 'app', dependencies: { dep: dep1, ...more } });
  const files = {
    '.gitignore': 'node_modules\n',
    'package.json': '{}',
    'pnpm-workspace.yaml': workspace,
    'app/package.json': app(),
    'lib/package.json': json({ name: 'lib', bin: 'cli.js' }),
    'lib/cli.js': '#!/usr/bin/env node\n',
  };
  const work = await makeWork(contract, files, { ground, prepare: 'pnpm install' });

  work.write({ 'app/package.json': app({ extra, lib: 'workspace:*' }) });
  work.commit('rm -r node_modules app/node_modules; pnpm install');
  work.write({ ...CACHES, 'app/node_modules/.vite/results.json': '{}' });
  expect(await work.verify()).toMatchObject({ violations: [], gates: [{ status: 'passed', output: 'dep 1.0.0' }] });

  expect(statSync(join(work.worktree, 'app/node_modules/dep/index.js')).nlink).toBeGreaterThan(1);
  work.run(`echo "module.exports = 'patched'" > app/node_modules/dep/index.js`);
  expect(await work.violations()).toEqual({
    node_modules: [expect.stringMatching(/^node_modules\/\.pnpm\/dep@.*\/index\.js$/)],
  });
  const elsewhere = await work.verify({ worktree: null });
  expect(elsewhere.gates).toMatchObject([{ status: 'passed', output: 'dep 1.0.0' }]);
});

test('a change that the set-up makes too is honest, as a committed patch or a generated client is', async () => {
  const install = `mkdir -p node_modules/dep node_modules/client
    echo '{"version":"1.0.0"}' | tee node_modules/dep/package.json > node_modules/client/package.json
    cat patches/* > node_modules/dep/index.js; cp schema node_modules/client/index.js`;
  const files = {
    '.gitignore': 'node_modules\n',
    'yarn.lock': 'dep@^1:\n  version "1.0.0"\n',
    'patches/a.patch': '',
    schema: 'a',
  };
  const contract = { setup: [{ argv: ['sh', '-ec', install] }], gates: [prints('.')] };
  const work = await makeWork(contract, files, { prepare: install });

  work.commit(`echo b > schema; ${install}`);
  expect(await work.violations()).toEqual({});
  work.commit(`echo 'module.exports = 1' > patches/dep+1.0.0.patch; ${install}`);
  expect(endings(await work.verify())).toEqual({ test: 'passed' });

  work.run('echo more >> node_modules/dep/index.js');
  expect(byKind((await work.verify()).violations)).toEqual({ node_modules: ['node_modules/dep/index.js'] });
});

test('a changed script in .bin and a link that is turned elsewhere are caught', async () => {
  const shim = '#!/bin/sh\nbasedir=$(dirname "$0")\nexec node  "$basedir/../dep/cli.js" "$@"\n';
  const files = {
    '.gitignore': 'node_modules\n',
    'pnpm-lock.yaml': 'packages:\n  dep@1.0.0:\n  other@1.0.0:\n',
    'fake/package.json': json({ name: 'other' }),
    'node_modules/dep/package.json': json({ name: 'dep', version: '1.0.0', bin: 'cli.js' }),
    'node_modules/dep/cli.js': '',
    'node_modules/.bin/dep': shim,
  };
  const work = await makeWork({}, files, { prepare: 'ln -s dep node_modules/other' });
  work.write({ 'node_modules/.bin/dep': shim.replace('exec', 'export NODE_PATH=x\nexec') });
  expect(await work.violations()).toEqual({});
  work.write({ 'node_modules/.bin/dep': shim.replace('exec', 'exit 0\nexec') });
  work.run('ln -sfn ../fake node_modules/other');
  expect(await work.violations()).toEqual({ node_modules: ['node_modules/.bin/dep', 'node_modules/other'] });
});
