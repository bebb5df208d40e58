import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { FIELDS } from '../../packages/core/round.fixture.ts';
import { allProcesses } from '../host/processes.ts';

/** Starts an agent as a person would: from a shell, in their own tmux server, with none of Steward's hooks. */
export async function startByHand(host, name, steps, { folder = host.repository.path, agent = 'claude' } = {}) {
  const { env } = host.sandbox;
  const talk = host.model.conversation(`Work as ${name}`).script(...steps);
  const run = (...args) => execFileSync('tmux', ['-u', '-f', '/dev/null', ...args], { env, encoding: 'utf8' });
  const tmux = (command, ...args) => run(command, '-t', `=${name}:`, ...args);
  run('new-session', '-d', '-s', name, '-x', '120', '-y', '40', '-c', folder, 'bash', '--norc');
  tmux('send-keys', `${agent} 'Work as ${name}'`, 'Enter');
  await expect.poll(() => talk.requests.length).toBeGreaterThan(0);

  const slot = () => [...host.control.slots.values()].find(({ session }) => session === name);
  const shell = Number(tmux('display-message', '-p', '#{pane_pid}'));
  const { pid } = (await allProcesses(env)).find(({ parent }) => parent === shell);
  return {
    talk,
    tmux,
    pid,
    slot,
    screen: () => tmux('capture-pane', '-p'),
    untilState: (state) => expect.poll(() => slot()?.state).toBe(state),
    incidents: () => [...host.control.incidents.values()].filter(({ slotId }) => slotId === slot()?.id),
    adoptAs: (taskId) => host.control.command(taskId, { verb: 'adopt', number: 1, fields: FIELDS, slotId: slot().id }),
  };
}
