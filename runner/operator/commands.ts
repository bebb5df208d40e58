/** Runs one of the host's own commands, with the runner's authority. Only its name and its words come by the link. */
import { excerpt } from '@steward/core';
import { OWN_COMMANDS, type OwnCommandReply, type OwnCommandRequest, whyNotWords } from '@steward/protocol';
import { RunnerProblem } from '../host/problem.ts';
import { spawn } from '../host/spawn.ts';
import type { Parts } from '../parts.ts';
import { failureIn } from '../probes/check.ts';

/** Far more than is kept, so that a secret is masked before it can be cut. */
const READ_CHARS = 64 * 1024;

/** By the runner's file and the command's name. */
const running = new Set<string>();

export async function runOwnCommand(
  { config, env, home }: Pick<Parts, 'config' | 'env' | 'home'>,
  { name, projectId, words }: OwnCommandRequest,
): Promise<OwnCommandReply> {
  const command = config.commands.find((each) => each.name === name);
  if (!command || !config.checkoutOf(projectId) || command.projects?.includes(projectId) === false) {
    throw new RunnerProblem('runner.yaml no longer has this command for your project.');
  }
  const key = `${home.config} ${name}`;
  const fault = whyNotWords(command, words) ?? (running.has(key) && 'It is running already. Wait for it to end.');
  if (fault) throw new RunnerProblem(fault);

  running.add(key);
  const { argv, timeout: timeoutMs } = command;
  const outcome = await spawn({ argv: [...argv, ...words], env, cwd: '/', timeoutMs }).finally(() =>
    running.delete(key),
  );
  const printed = `${outcome.stdout}${outcome.stderr}`.trim();
  const whole = excerpt(printed.slice(-READ_CHARS), READ_CHARS);
  const output = excerpt(whole, OWN_COMMANDS.outputChars);
  const cut = printed.length > READ_CHARS || whole.length > OWN_COMMANDS.outputChars;
  return { ask: 'own_command', failure: failureIn(outcome, timeoutMs), output, cut };
}
