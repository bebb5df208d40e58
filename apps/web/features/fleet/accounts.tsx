import { AGENT_WORDS } from '@steward/core';
import type { AccountView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { Chip, type Tone } from '../../ui/chip.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Failed } from '../../ui/states.tsx';
import { Clock, Resets } from '../../ui/time.tsx';

type Hold = NonNullable<AccountView['hold']>;

const HOLD_CHIPS: Record<Hold['kind'], { text: string; tone: Tone }> = {
  limited: { text: 'At its usage limit', tone: 'steward' },
  logged_out: { text: 'Logged out', tone: 'needs_you' },
  reserve: { text: 'Down to your reserve', tone: 'steward' },
};

function Meter({ name, usage }: { name: string; usage: AccountView['weekly'] }): ReactNode {
  if (!usage) {
    return <p className="text-faint text-xs">{name} · not reported</p>;
  }
  const used = Math.round(Math.min(Math.max(usage.usedPercent, 0), 100));
  return (
    <div className="flex flex-col gap-1.5">
      <p className="flex flex-wrap justify-between gap-x-2 text-faint text-xs">
        <span>
          {name} <span className="font-medium text-ink">{used}% used</span>
        </span>
        {usage.resetsAt && <Resets at={usage.resetsAt} />}
      </p>
      <meter aria-label={`${name} usage`} min={0} max={100} value={used} className="sr-only" />
      <div className="h-1.5 overflow-hidden rounded-full bg-hover">
        <div
          className={clsx('h-full rounded-full', used === 100 ? 'bg-watch' : 'bg-accent')}
          style={{ width: `${used}%` }}
        />
      </div>
    </div>
  );
}

function Account({ account }: { account: AccountView }): ReactNode {
  const { agent, runner, fiveHour, weekly, hold } = account;
  return (
    <li
      aria-label={`${AGENT_WORDS[agent]} on ${runner.name}`}
      className="grid items-center gap-x-8 gap-y-2.5 px-4 py-2.5 sm:grid-cols-3"
    >
      <p className="wrap-anywhere">
        <span className="font-medium">{AGENT_WORDS[agent]}</span>
        <span className="text-faint">
          {' '}
          on {runner.name}
          {!runner.connected && ' (disconnected)'}
        </span>
      </p>
      {fiveHour || weekly ? (
        <>
          <Meter name="Five-hour" usage={fiveHour} />
          <Meter name="Weekly" usage={weekly} />
        </>
      ) : (
        <p className="text-faint text-xs sm:col-span-2">No five-hour or weekly usage reported</p>
      )}
      {hold && (
        <p className="text-soft sm:col-span-3">
          <Chip {...HOLD_CHIPS[hold.kind]} /> Its cards stay queued
          {hold.until && (
            <>
              {' '}
              until <Clock at={hold.until} />
            </>
          )}
          {hold.kind === 'logged_out' && ` until you log in on ${runner.name}`}.
        </p>
      )}
    </li>
  );
}

export function Accounts(): ReactNode {
  const { data: accounts, error, refetch } = useQuery(api.sessions.accounts.queryOptions());
  if (!accounts && error) return <Failed what="the accounts" error={error} retry={refetch} />;
  if (!accounts?.length) return null;
  return (
    <Section title="Accounts">
      <ul className={`relative ${ROWS}`}>
        {accounts.map((account) => (
          <Account key={account.runner.id + account.agent} account={account} />
        ))}
      </ul>
    </Section>
  );
}
