import { AGENT_WORDS, describeLabelledCost } from '@steward/core';
import type { AccountView, SessionView } from '@steward/protocol';
import type { Command } from 'commander';
import { api } from '../api.ts';
import { type Format, localTime, paragraphs, print, table } from '../output.ts';
import { define } from './define.ts';
import { resetOf } from './describe-task.ts';

const HOLD_WORDS = { limited: 'at its usage limit', logged_out: 'logged out', reserve: 'down to your reserve' };

const describeSessions = (sessions: SessionView[]): string =>
  table(
    sessions,
    {
      project: ({ project }) => project.name,
      type: ({ type, orchestrated }) => (orchestrated ? `${type} (orchestrator’s)` : type),
      name: ({ task, name }) => (task ? `#${task.number} ${name}` : name),
      pane: ({ pane }) => pane?.id,
      agent: ({ agent, run }) => agent ?? run?.program,
      runner: ({ runner }) => `${runner.name}${runner.connected ? '' : ' (not connected)'}`,
      started: ({ startedAt }) => localTime(startedAt),
      tokens: ({ totalTokens }) => totalTokens.toLocaleString('en'),
      cost: ({ spend }) => describeLabelledCost(spend),
      state: ({ chip, incident }) => `${chip.text}${incident ? resetOf(incident) : ''}`,
    },
    'No sessions. Start an agent in tmux inside a project’s repository, or add a task with `steward task add`.',
  );

function describeWindow(window: AccountView['weekly']): string {
  if (!window) return 'not reported';
  return `${Math.floor(window.usedPercent)}% used${window.resetsAt ? `, resets ${localTime(window.resetsAt)}` : ''}`;
}

const describeAccounts = (accounts: AccountView[]): string =>
  table(
    accounts.filter(({ fiveHour, weekly, hold }) => fiveHour ?? weekly ?? hold),
    {
      account: ({ agent }) => AGENT_WORDS[agent],
      runner: ({ runner }) => runner.name,
      'five-hour': ({ fiveHour }) => describeWindow(fiveHour),
      weekly: ({ weekly }) => describeWindow(weekly),
      hold: ({ hold }) => hold && `${HOLD_WORDS[hold.kind]}${hold.until ? ` until ${localTime(hold.until)}` : ''}`,
    },
    '',
  );

export function addSessionsCommand(program: Command): void {
  define(program, 'sessions', 'List rounds, slots and runs, and each account’s usage', 'steward sessions')
    .option('--project <name>', 'only this project’s')
    .action(async ({ project, ...format }: Format & { project?: string }) => {
      const [sessions, accounts] = await Promise.all([
        api.sessions.list({ project }),
        format.json ? [] : api.sessions.accounts(),
      ]);
      print(format, sessions, () => paragraphs(describeSessions(sessions), describeAccounts(accounts)));
    });
}
