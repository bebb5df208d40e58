/** A runner whose repository has a contract. Its gate passes once the file `answer` holds 42. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, finish, say } from '@steward/testkit';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { startHost } from '../runner.fixture.ts';

export const GATE = { name: 'test', argv: ['sh', '-c', 'echo "the answer is $(cat answer)"; grep -qx 42 answer'] };

export const contractWith = (fields = {}) => stringify({ version: 1, gates: [GATE], ...fields });

export const commits = (command) => bash(`${command} && git add -A && git commit -q -m Work`);
export const handsIn = (...work) => [...work, finish('All tests pass.'), say('Handed in.')];
export const answers = (answer) => handsIn(commits(`echo ${answer} > answer`));

export async function startGovernedHost(contract, { files = {}, settings = {}, configured } = {}) {
  const held = contract === null ? {} : { 'loop-contract.yaml': contractWith(contract) };
  const host = await startHost({ settings, configured, repository: { files: { answer: '0\n', ...held, ...files } } });
  const { repository, sandbox, control } = host;

  function pushToBase(file, text) {
    writeFileSync(join(repository.path, file), text);
    repository.git('add', file);
    repository.git('commit', '-m', `Change ${file}`);
    repository.git('push');
  }

  function configure(from, to) {
    const path = join(sandbox.env.STEWARD_HOME, 'runner.yaml');
    writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
  }

  async function run(...given) {
    const card = await host.run(...given);
    const stop = () => `${card.task().proof?.outcome} ${card.task().proof?.reason}`;
    return {
      ...card,
      untilStop: (expected) => expect.poll(stop).toBe(expected),
      order: (verb, fields = {}) => control.command(card.id, { verb, round: card.task().rounds.length, ...fields }),
      pushed: () => repository.git('ls-remote', 'origin', card.task().branch).split('\t')[0],
    };
  }

  /** Each escalation that the control plane was sent, as "task kind reason". */
  const told = () =>
    control.wire
      .flatMap((json) => JSON.parse(json).entries ?? [])
      .filter(({ event }) => event.change === 'escalated')
      .map(({ event: { incident } }) => `${incident.taskId} ${incident.kind} ${incident.reason}`)
      .sort();

  return { ...host, run, pushToBase, configure, told, restart: () => host.stop().then(host.start) };
}
