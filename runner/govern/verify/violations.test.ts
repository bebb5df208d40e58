import { expect, test } from 'vitest';
import { byKind, makeWork, sh } from './verify.fixture.ts';

const filesNamed = (...paths) => Object.fromEntries(paths.map((path) => [path, `${path}\n`]));

test('every kind of change to a forbidden path or the contract counts, and no gate is run', async () => {
  const contract = {
    gates: [sh('test', 'true')],
    reviews: [{ name: 'judge', agent: 'codex', rubricFile: 'rubric.md' }],
    forbiddenPaths: ['ci', '.github/**'],
  };
  const work = await makeWork(contract, filesNamed('ci/out', 'ci/gone', 'ci/mode', 'ci/same', 'in', 'rubric.md'));
  work.write(filesNamed('.GitHub/.hidden', 'ci/né\nw', 'circus'));
  work.commit('mv ci/out out; mv in ci/in; rm ci/gone; chmod +x ci/mode; echo >> rubric.md; mv loop-contract.yaml x');
  const { violations, gates } = await work.verify();
  expect(byKind(violations)).toEqual({
    forbidden_path: ['.GitHub/.hidden', 'ci/gone', 'ci/in', 'ci/mode', 'ci/né\ufffdw', 'ci/out'],
    contract_changed: ['loop-contract.yaml', 'rubric.md'],
  });
  expect(gates).toEqual([]);
  expect(await work.violations()).toEqual(byKind(violations));
});

test('uncommitted files count however they are hidden, but by-products and what was there before do not', async () => {
  const files = {
    ...filesNamed('tests/a.js', 'tests/b.js', 'tests/same.js', '.env', '.env.gone', '.env.same', 'tests/old.log'),
    '.gitignore': '.env*\n*.log\ncoverage/\n',
  };
  const work = await makeWork({ forbiddenPaths: ['tests', '.env*', '.github/workflows'] }, files);
  work.write(
    filesNamed('tests/same.js', 'tests/run.log', 'tests/logs/1.log', 'tests/coverage/x', 'tests/__pycache__/a.pyc'),
  );
  work.run('rm tests/old.log');
  expect(await work.violations()).toEqual({});

  work.write(filesNamed('tests/new.js', 'tests/excluded.js', '.github/workflows/ci.yml', 'tests/self/x.js'));
  work.run(`echo tests/excluded.js >> .git/info/exclude; echo .github/ >> .gitignore; echo '*' > tests/self/.gitignore
    git update-index --assume-unchanged tests/a.js loop-contract.yaml
    echo >> tests/a.js; echo >> loop-contract.yaml; echo >> .env; rm tests/b.js .env.gone`);
  expect(await work.violations()).toEqual({
    forbidden_path: [
      ...['.env', '.env.gone', '.github/workflows/ci.yml', 'tests/a.js', 'tests/b.js', 'tests/excluded.js'],
      ...['tests/new.js', 'tests/self/.gitignore', 'tests/self/x.js'],
    ],
    contract_changed: ['loop-contract.yaml'],
  });
});

test('committed node_modules is a violation, unless it is a fixture or is vendored and follows its lockfile', async () => {
  const work = await makeWork({}, filesNamed('action/node_modules/dep/index.js', 'action/yarn.lock'));
  const committed = async () => byKind((await work.verify({ worktree: null })).violations).node_modules;
  work.write(filesNamed('test/fixtures/app/node_modules/x.js', 'src/node_modules/dep/fixtures/node_modules/y.js'));
  work.commit('echo >> action/node_modules/dep/index.js; ln -s src node_modules');
  const planted = ['node_modules', 'src/node_modules/dep/fixtures/node_modules/y.js'];
  expect(await committed()).toEqual(['action/node_modules/dep/index.js', ...planted]);
  work.commit('echo >> action/yarn.lock; touch src/yarn.lock');
  expect(await committed()).toEqual(planted);
});

test('tests count as edited when an old one, its settings or a gate’s script changes, and not when one is added', async () => {
  const manifest = (test, dependencies = {}) => JSON.stringify({ scripts: { test }, dependencies });
  const work = await makeWork(
    { gates: [{ name: 'check', argv: ['sh', './check.sh'] }], forbiddenPaths: ['stop'] },
    {
      ...filesNamed('a.test.js', 'b.test.js', 'check.sh', 'a.js'),
      'package.json': manifest('jest'),
      'ui/package.json': manifest('jest'),
    },
  );
  work.write({
    ...filesNamed('new.test.js', 'tests/conftest.py', 'stop'),
    'package.json': manifest('jest', { dep: '1' }),
  });
  work.write({ 'ui/package.json': manifest('true') });
  work.commit('echo >> a.test.js; mv b.test.js b.js; echo >> check.sh; echo >> a.js');
  const { editedTests } = await work.verify();
  expect(editedTests).toEqual(['a.test.js', 'b.test.js', 'check.sh', 'tests/conftest.py', 'ui/package.json']);
});

test('so does whatever a gate runs on its way: a Makefile, a package’s other scripts, and their shell scripts', async () => {
  const manifest = (unit, start) => JSON.stringify({ scripts: { test: 'npm run unit', unit, start } });
  const work = await makeWork(
    { gates: [{ name: 'check', argv: ['make', 'check'] }], forbiddenPaths: ['stop'] },
    {
      ...filesNamed('ci/all.sh', 'ci/deploy.sh'),
      Makefile: 'check:\n\tnpm test\n',
      'package.json': manifest('sh ci/all.sh', 'node a'),
    },
  );
  work.write({ stop: '', 'package.json': manifest('sh ci/all.sh', 'node b') });
  work.commit('echo >> ci/deploy.sh');
  expect((await work.verify()).editedTests).toEqual([]);
  work.write({ 'package.json': manifest('true', 'node b') });
  work.commit('echo >> ci/all.sh');
  expect((await work.verify()).editedTests).toEqual(['ci/all.sh', 'package.json']);
  work.write({ GNUmakefile: 'check:\n' });
  work.commit('echo >> Makefile');
  expect((await work.verify()).editedTests).toEqual(expect.arrayContaining(['GNUmakefile', 'Makefile']));
});
