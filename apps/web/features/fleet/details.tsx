import { AGENT_WORDS, describeSpend } from '@steward/core';
import type { SessionView } from '@steward/protocol';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { boardPath, cardPath } from '../../ui/address.tsx';
import { buttonClass } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { Facts, ROWS } from '../../ui/section.tsx';
import { Code } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { Incident } from '../card/incidents.tsx';
import { RunnerLink, Unwatched } from '../runners/marks.tsx';
import { SessionTerminal } from '../terminal/terminal.tsx';
import { attachCommand } from './sessions.ts';

function describeEnd({ run, endedAt }: SessionView): ReactNode {
  if (!endedAt) return null;
  const code = run && run.exitCode !== null ? ` with exit code ${run.exitCode}` : '';
  return (
    <>
      <Time at={endedAt} />
      {run?.signal ? ` by ${run.signal}` : code}
    </>
  );
}

function OnlyWatched({ session }: { session: SessionView }): ReactNode {
  return (
    <p className="text-soft">
      Steward only watches this session: it never sends it a key or a signal.{' '}
      {session.adoptable && 'Adopt it to make it a card that Steward may nudge.'}
      {session.orchestrated && (
        <>
          It cannot be adopted, because its name matches the{' '}
          <Link href={`${boardPath(session.project)}/settings/steward`} prefetch={false} className="text-accent-ink">
            slot pattern
          </Link>
          , so it belongs to an orchestrator.
        </>
      )}
    </p>
  );
}

/** What an open row shows: its incident, where to find the session, and a slot's pane. */
export function Details({ session }: { session: SessionView }): ReactNode {
  const { type, task, incident, pane, run, runner, agent, spend } = session;
  return (
    <div className="grid animate-appear items-start gap-x-6 gap-y-4 border-t bg-sunken p-4 md:has-[>ol]:grid-cols-[3fr_2fr]">
      {incident && (
        <ol aria-label="Incident" className={`min-w-0 ${ROWS}`}>
          <Incident incident={incident} />
        </ol>
      )}
      <div className="flex min-w-0 max-w-xl flex-col gap-3">
        <Unwatched of={session} />
        {type === 'slot' && <OnlyWatched session={session} />}
        {pane && !session.endedAt && <Copyable label="Attach command" text={attachCommand(pane)} />}
        <Facts
          facts={{
            'In tmux': pane && <Code>{pane.target}</Code>,
            Folder: pane && <Code>{pane.folder}</Code>,
            Program: run && <Code>{run.program}</Code>,
            Agent: agent && AGENT_WORDS[agent],
            Runner: <RunnerLink runner={runner} />,
            [type === 'slot' ? 'Found' : 'Started']: <Time at={session.startedAt} />,
            Ended: describeEnd(session),
            Used: spend.totalTokens > 0 && describeSpend(spend),
          }}
        />
        {task && (
          <Link href={cardPath(session.project, task.id)} prefetch={false} className={`${buttonClass()} self-start`}>
            Open the card
          </Link>
        )}
      </div>
      {type === 'slot' && !session.endedAt && (
        <div className="col-span-full flex max-h-[80dvh] min-w-0 flex-col">
          <SessionTerminal session={session} command={null} />
        </div>
      )}
    </div>
  );
}
