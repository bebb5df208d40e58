/** More runners, paired as a person would pair them. */
import { expect } from 'vitest';
import { ScriptedRunner, until } from './runner.fixture.ts';

export const vitalsOf = (changes = {}) => ({
  ...{ host: 'build', platform: 'linux x64', archive: null, service: 'systemd', failedUpgrade: null },
  versions: { steward: '0.0.1', node: '20.19.0', tmux: '3.4', git: '2.43.0' },
  agents: [{ agent: 'claude', version: '2.1.0' }],
  rounds: { running: 0, queued: 0, atOnce: 8 },
  ...{ load: { average: 0.5, cores: 4 }, disk: { freeBytes: 5e10, totalBytes: 1e11 } },
  ...{ configProblem: null, projectIds: [] },
  ...changes,
});

export const viewOf = async ({ owner }, name) => (await owner.runners.list()).find((runner) => runner.name === name);

export async function pairHost(steward, name) {
  const { code } = await steward.owner.pairings.create({});
  const paired = await steward.as({}).runners.pair({ code, name });
  const host = Object.assign(new ScriptedRunner(steward.url, paired.token), paired, { journalId: `journal-${name}` });
  await host.connect();
  await host.snapshot({});
  return host;
}

export async function sendVitals(steward, host, changes) {
  const before = (await viewOf(steward, host.name)).vitals?.at;
  host.send({ type: 'vitals', vitals: vitalsOf(changes) });
  await until(async () => (await viewOf(steward, host.name)).vitals?.at !== before);
}

/** A new host with a checkout of this test's project. */
export async function joinHost(steward, name) {
  const host = await pairHost(steward, name);
  const { id } = steward.project;
  expect((await steward.owner.projects.add({ path: '/work/app', runner: name, project: id })).id).toBe(id);
  return host;
}
