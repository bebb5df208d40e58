import { AGENT_WORDS, describeFreeSpace } from '@steward/core';
import { PAIRING_MINUTES, type PairingView, type RunnerView } from '@steward/protocol';
import { indent, localTime, paragraphs, table } from '../output.ts';

function describeState({ state, heardAt, draining, outdated }: RunnerView): string {
  if (state === 'revoked') return state;
  const isAway = state === 'silent' || state === 'asleep';
  const main = isAway ? (heardAt ? `${state} since ${localTime(heardAt)}` : 'not connected yet') : state;
  return [...new Set([main, draining && 'drained', outdated && 'outdated'])].filter(Boolean).join(', ');
}

const describeRounds = ({ running, atOnce, queued }: NonNullable<RunnerView['vitals']>['rounds']): string =>
  `${running}/${atOnce}${queued > 0 ? ` +${queued} queued` : ''}`;

function adviceOn({ name, state, vitals, outdated, checkouts, local }: RunnerView): (string | false | null)[] {
  if (state === 'revoked') return [];
  return [
    vitals?.configProblem ? `${name}: ${vitals.configProblem} Its last good settings are in force.` : null,
    vitals?.failedUpgrade ? `${name}: ${vitals.failedUpgrade}` : null,
    vitals?.agents.length === 0 && `${name} has no agent CLI on its PATH. Install Claude Code or Codex there.`,
    outdated && `${name} runs another version. Run \`steward runner upgrade ${name}\`.`,
    checkouts.length === 0 &&
      `${name} has no project yet. Run \`steward project add PATH${local ? '' : ` --runner ${name}`}\`.`,
  ];
}

export function describeRunners(runners: RunnerView[]): string {
  const list = table(
    runners,
    {
      name: ({ name, local, laptop }) => `${name}${local ? ' (local)' : ''}${laptop ? ' (laptop)' : ''}`,
      state: describeState,
      version: ({ vitals }) => vitals?.versions.steward,
      agents: ({ vitals }) =>
        vitals?.agents.map(({ agent, version }) => `${AGENT_WORDS[agent]} ${version ?? ''}`.trim()).join(', '),
      rounds: ({ vitals, connected }) => (connected && vitals ? describeRounds(vitals.rounds) : null),
      load: ({ vitals, connected }) =>
        connected && vitals ? `${vitals.load.average.toFixed(1)}/${vitals.load.cores}` : null,
      'disk free': ({ vitals }) => vitals?.disk && describeFreeSpace(vitals.disk.freeBytes),
      projects: ({ checkouts }) => checkouts.map(({ project }) => project.name).join(', '),
    },
    'No runners yet. Add one with `steward runner add`.',
  );
  return paragraphs(list, runners.flatMap(adviceOn).filter(Boolean).join('\n'));
}

export const introducePairing = ({ reach }: PairingView): string =>
  paragraphs(
    reach.problem,
    ...reach.remedies.map(({ text, command }) => (command ? `${text}\n${indent(command)}` : text)),
    `${reach.reachable ? 'Paste this on the work host' : 'Until then, this line is good only on Steward’s own machine'}. It works once, within ${PAIRING_MINUTES} minutes:\n`,
  );
