/** Which folder may import which. Anything that is not listed is forbidden. */
const ARROWS = {
  'apps/web': ['packages/protocol', 'packages/core'],
  'apps/server': ['packages/control', 'packages/protocol', 'packages/core'],
  'apps/worker': ['packages/control', 'packages/core'],
  'apps/cli': [
    'apps/server',
    'apps/worker',
    'runner',
    'packages/control',
    'packages/db',
    'packages/lock',
    'packages/protocol',
    'packages/core',
  ],
  runner: ['packages/agents', 'packages/protocol', 'packages/core'],
  'packages/core': [],
  'packages/protocol': ['packages/core'],
  'packages/agents': ['packages/core'],
  'packages/control': ['packages/db', 'packages/protocol', 'packages/core'],
  'packages/db': ['packages/lock'],
  'packages/lock': [],
  'packages/testkit': ['packages/protocol', 'packages/core'],
};

const TESTS = '\\.(test|fixture)\\.\\w+$';
const OURS = '^(apps|packages|runner|scripts|e2e)/';
/** What runs only because the control plane asked, on a person's behalf. */
const HANDLERS = '^runner/(terminal/|approval/|link/link\\.ts$)';

const forbid = (name, from, to) => ({ name, severity: 'error', from: { pathNot: TESTS, ...from }, to });

export default {
  forbidden: [
    ...Object.entries(ARROWS).map(([folder, allowed]) =>
      forbid(
        `arrows-of-${folder}`,
        { path: `^${folder}/` },
        { path: OURS, pathNot: [`^${folder}/`, ...allowed.map((other) => `^${other}/index\\.ts$`)] },
      ),
    ),
    forbid('core-does-no-io', { path: '^packages/core/' }, { dependencyTypes: ['core'] }),
    forbid(
      'one-module-starts-processes',
      { path: '^runner/', pathNot: [TESTS, '^runner/host/spawn\\.ts$'] },
      { path: '^(node:)?child_process$|^node_modules/(execa|node-pty)/' },
    ),
    forbid(
      'nothing-that-watches-a-slot-reaches-the-keys',
      { path: '^runner/(slots|runs)/' },
      { path: '^runner/(rounds/(keys|session)|watch/(act|watcher))\\.ts$', dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'only-the-links-handlers-act-for-a-person',
      { path: '^runner/', pathNot: [TESTS, HANDLERS] },
      { path: '^runner/rounds/hands\\.ts$', dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'only-the-link-calls-its-handlers',
      { path: '^runner/', pathNot: [TESTS, HANDLERS, '^runner/index\\.ts$'] },
      { path: [HANDLERS, '^runner/index\\.ts$'], dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'only-a-route-or-a-button-answers-a-prompt',
      { path: '^packages/control/', pathNot: [TESTS, '^packages/control/(index|notify/responses)\\.ts$'] },
      { path: '^packages/control/(approval/prompts|index)\\.ts$', dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'only-a-persons-press-is-a-press',
      { path: '^packages/control/', pathNot: [TESTS, '^packages/control/notify/telegram/respond\\.ts$'] },
      { path: '^packages/control/notify/responses\\.ts$' },
    ),
    forbid(
      'only-up-loads-the-control-plane',
      { path: '^apps/cli/', pathNot: [TESTS, '^apps/cli/up/'] },
      {
        path: '^(apps/(cli/up|server|worker)|packages/(control|db)|runner)/',
        dependencyTypesNot: ['dynamic-import', 'type-only', 'type-import'],
      },
    ),
    forbid(
      'the-launcher-needs-nothing-installed',
      { path: '^bin/|^scripts/(launch|optimise-late|prepare|staleness|step|compile|test|dev)\\.js$' },
      { path: '^node_modules/' },
    ),
    forbid(
      'an-installed-steward-has-no-development-tools',
      { path: '^(apps|packages|runner)/', pathNot: [TESTS, '^packages/testkit/'] },
      {
        dependencyTypes: ['npm-dev', 'npm-no-pkg'],
        dependencyTypesNot: ['type-only'],
        pathNot: '^node_modules/@types/',
      },
    ),
    forbid('no-test-code-in-the-product', {}, { path: TESTS }),
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('no-missing-modules', {}, { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '/\\.next/|^packages/db/generated/|next-env\\.d\\.ts$' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
