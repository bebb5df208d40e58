import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chipOf, findingsOf } from '@steward/core';
import { bash, finish, hold } from '@steward/testkit';
import { expect, test } from 'vitest';
import { parseConfig } from '../checkouts/config.ts';
import { setApart } from '../execution/apart.fixture.ts';
import { sha256, startWithProcedures } from '../procedures/procedures.fixture.ts';
import { commits, handsIn } from '../proving/proving.fixture.ts';

const REFLECT = 'Reflect on what is new.\n';

test('a rhythm writes and is squashed, its follower reports and publishes nothing, and only others’ changes are new', async () => {
  const host = await startWithProcedures(null, { files: { 'a.md': 'a\n' } });
  const { repository, model, control, runs } = host;
  const file = join(host.sandbox.root, 'reflect.md');
  writeFileSync(file, REFLECT);
  const tidying = model.conversation('Tidy the notes').script(...handsIn(commits('echo tidy > a.md')));
  const pushes = 'git push origin HEAD:leak; git push --no-verify origin HEAD:leak; touch stray';
  const reflecting = model
    .conversation('Reflect on')
    .script(commits('echo 1 > answer'), bash(pushes), finish('All tidy.'));
  const first = host.tip();
  await host.configure(
    {
      procedures: [
        { name: 'tidy', access: 'write', instructions: 'Tidy the notes.' },
        { name: 'reflect', file, profile: 'fast' },
      ],
    },
    {
      rhythms: [
        { name: 'notes', procedure: 'tidy', quiet: '1s', paths: ['*.md'] },
        { name: 'then', procedure: 'reflect', after: 'notes' },
      ],
    },
  );

  await host.untilRuns('review');
  expect(await host.runNow('rhythm', 'notes')).toContain('never overlaps');
  host.pushToBase('answer', 'outside its paths\n');
  repository.git('merge', '--squash', runs()[0].branch);
  repository.git('commit', '-m', 'Squashed');
  repository.git('push');
  const squashed = host.tip();
  await control.command(runs()[0].id, { verb: 'done', round: 1 });

  await host.untilRuns('done', 'done');
  await expect.poll(() => runs()[1].worktree.state).toBe('removed');
  const [, report] = runs();
  expect(report.procedure).toEqual({
    ...{ name: 'reflect', access: 'read-only', instructionsHash: sha256(REFLECT) },
    ...{ commit: squashed, since: null, world: null, review: null },
  });
  expect([findingsOf(report), chipOf(report, null).text]).toEqual(['All tidy.', 'Findings']);
  expect(reflecting.requests[0].model).toContain('haiku');
  expect(reflecting.toolResults[1].match(/this-run-is-read-only.*does not appear/g)).toHaveLength(2);
  expect(repository.git('ls-remote', '--heads', 'origin').match(/refs\S+/g)).toHaveLength(2);
  expect([existsSync(report.worktree.path), repository.git('branch', '--list', report.branch)]).toEqual([false, '']);
  expect(repository.git('worktree', 'list')).not.toContain(report.id);

  await host.restart();
  control.set({ paused: true });
  expect(await host.runNow('rhythm', 'notes')).toContain('paused');
  expect(runs()).toHaveLength(2);
  control.set({ paused: false });
  tidying.replace(finish('Nothing to tidy.'));
  expect(await host.runNow('rhythm', 'notes')).toMatch(/^Queued tidy as task \w+, although nothing is new\.$/);
  await host.untilRuns('done', 'done', 'done');
  expect(chipOf(runs()[2], null).text).toBe('No changes');
  expect(tidying.prompts.at(-1)).toContain(`git diff ${first} ${squashed}`);
  await expect.poll(() => host.duty('rhythm', 'then').followed).toBe(runs()[2].id);

  host.pushToBase('b.md', 'b\n');
  await expect.poll(() => runs()[3]?.procedure).toMatchObject({ name: 'tidy', since: squashed, commit: host.tip() });
});

test('instructions that agents could change are refused, and a queued run keeps its inputs', async () => {
  const host = await startWithProcedures(null);
  const { control, repository, runs } = host;
  const procedures = [
    { name: 'inside', file: join(repository.path, 'answer') },
    { name: 'look', instructions: 'Look around.' },
  ];
  const rhythms = [{ name: 'often', procedure: 'inside', every: '1s' }];
  await host.configure({ roundsAtOnce: 1, procedures }, { rhythms, setup: [{ argv: ['test', '-e', 'mended'] }] });
  await expect.poll(() => host.standing('rhythm', 'often')?.line).toContain('which agents can change');
  expect(host.standing('procedure', 'inside').chip.text).toBe('Cannot run');
  expect(await host.runNow('procedure', 'inside')).toContain('which agents can change');

  const commit = host.tip();
  expect(await host.runNow('procedure', 'look')).toMatch(/^Queued look as task/);
  await host.untilRuns('blocked');
  const [{ id }] = runs();
  expect(await control.command(id, { verb: 'edit', fields: { brief: 'Other' } })).toContain('only runner.yaml');
  host.pushToBase('mended', '');
  await control.command(id, { verb: 'retry', round: 1 });
  await expect.poll(() => runs()[0].rounds[1]?.ending?.failure?.cause).toBe('setup_failed');
  expect(runs()[0].base.commit).toBe(commit);
});

test('a rhythm on the world is given the world as it was, under a separate user', async () => {
  const host = await startWithProcedures(null, { configured: (sandbox) => ({ execution: setApart(sandbox) }) });
  const world = host.sandbox.makeRepository('world', { files: { 'note.md': 'as it was\n' } });
  const commit = world.git('rev-parse', 'HEAD');
  const reading = hold(bash('cat ../../rounds/*/world/note.md'));
  const talk = host.model.conversation('Read the world').script(reading, finish('Read.'));
  await host.configure(
    { procedures: [{ name: 'read', instructions: 'Read the world.' }] },
    { rhythms: [{ name: 'read', procedure: 'read', every: '1s', input: 'world' }] },
    [{ project: 'world', path: world.path, baseBranch: 'main', world: true }],
  );
  await host.untilRuns('running');
  writeFileSync(join(world.path, 'note.md'), 'as it is\n');
  world.git('commit', '-am', 'Note');
  world.git('push');
  host.control.set({ paused: true });
  reading.release();
  await expect.poll(() => host.runs()[0].worktree.state).toBe('removed');
  expect(talk.toolResults[0]).toContain('as it was');
  expect(host.runs()).toMatchObject([{ procedure: { commit: host.tip(), world: { commit, since: null } } }]);

  host.control.set({ paused: false });
  await expect
    .poll(() => host.runs()[1]?.procedure.world)
    .toEqual({ commit: world.git('rev-parse', 'HEAD'), since: commit });
});

test.each([
  ['{ name: a, procedure: p }', 'line 5: checkouts.0.rhythms.0 needs exactly one of every, quiet and after'],
  ['{ name: a, procedure: p, every: 1h, quiet: 1h }', 'needs exactly one'],
  ['{ name: a, procedure: p, every: 1h, offset: 1h }', 'offset must be less than every, which is 1 h'],
  ['{ name: a, procedure: p, quiet: 1h, offset: 0s }', 'offset goes only with every'],
  ['{ name: a, procedure: q, every: 1h }', 'line 5: checkouts.0.rhythms.0.procedure names q, which is not among'],
  ['{ name: a, procedure: p, after: b }', 'names b, which is no rhythm'],
  ['{ name: a, procedure: p, after: b }, { name: b, procedure: p, after: a }', '(a after b after a)'],
  ['{ name: a, procedure: p, every: 1h, input: world }', 'no checkout has `world`'],
  ['{ name: a, procedure: p, every: 1h, paths: [../x] }', 'must be inside the repository'],
  ['{ name: a, procedure: p, evry: 1h }', 'Did you mean every?'],
])('runner.yaml refuses the rhythm %s', (rhythms, words) => {
  const top = 'version: 1\nprocedures: [{ name: p, instructions: Go }]\ncheckouts:\n  - { project: a, path: /a,';
  const source = `${top}\n    baseBranch: main, rhythms: [${rhythms}] }`;
  expect(() => parseConfig('runner.yaml', Buffer.from(source))).toThrow(words);
});
