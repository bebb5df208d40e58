import { AGENT_WORDS } from '@steward/core';
import type { RunnerView } from '@steward/protocol';
import { Plus, TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { boardPath } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { Facts } from '../../ui/section.tsx';
import { Code, counted, Sentence } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { useViewer } from '../shell/viewer.ts';
import { Actions } from './actions.tsx';
import { describeBytes, troublesOf } from './standing.ts';
import { newProjectPath } from './use-runners.ts';

const SERVICE_WORDS = { systemd: 'A systemd user unit', launchd: 'A launchd agent' };

export function Troubles({ runner }: { runner: RunnerView }): ReactNode {
  return troublesOf(runner).map(({ brief, advice }) => (
    <Banner key={brief} inset tone="needs_you" icon={TriangleAlert}>
      <b className="font-medium">{brief}.</b> <Sentence text={advice} />
    </Banner>
  ));
}

export function HostFacts({ runner: { vitals, local } }: { runner: RunnerView }): ReactNode {
  if (!vitals) return null;
  const { host, platform, versions, agents, service } = vitals;
  const { steward, node, tmux, git } = versions;
  const programs = { Steward: steward, Node: node, tmux, git };
  const runs = service ? SERVICE_WORDS[service] : 'In the foreground. Nothing starts it again';
  return (
    <Facts
      facts={{
        Host: `${host} · ${platform}`,
        Runs: local ? <Sentence text="Inside `steward up`" /> : runs,
        Versions: Object.entries(programs)
          .map(([program, version]) => `${program}\u00a0${version ?? 'missing'}`)
          .join(' · '),
        Agents:
          agents.map(({ agent, version }) => `${AGENT_WORDS[agent]}\u00a0${version ?? ''}`).join(' · ') || 'None found',
      }}
    />
  );
}

function Checkouts({ runner }: { runner: RunnerView }): ReactNode {
  const mayAdd = useViewer().me.isOwner && runner.connected;
  return (
    <ul className="flex flex-col gap-1.5">
      {runner.checkouts.map(({ project, path }) => (
        <li key={project.id}>
          <Link href={boardPath(project)} prefetch={false} className="font-medium hover:underline">
            {project.name}
          </Link>{' '}
          <Code>{path}</Code>
        </li>
      ))}
      {runner.checkouts.length === 0 && !mayAdd && <li>None</li>}
      {mayAdd && (
        <li>
          <Link
            href={newProjectPath(runner)}
            prefetch={false}
            className="flex w-fit items-center gap-1 text-accent-ink"
          >
            <Plus /> Add a project
          </Link>
        </li>
      )}
    </ul>
  );
}

/** What an open row shows. */
export function Details({ runner }: { runner: RunnerView }): ReactNode {
  const { me } = useViewer();
  const { vitals, connected, cards, pairedAt, local } = runner;
  const present = connected ? vitals : null;
  return (
    <div className="flex animate-appear flex-col gap-4 border-t bg-sunken p-4 @3xl:pl-11">
      <Troubles runner={runner} />
      <div className="grid items-start gap-x-8 gap-y-1.5 @3xl:grid-cols-2">
        <HostFacts runner={runner} />
        <Facts
          facts={{
            Cards: `${cards || 'None'} unfinished`,
            Size:
              present &&
              `${counted(present.load.cores, 'core')}${present.disk ? ` · ${describeBytes(present.disk.totalBytes)} disk` : ''}`,
            Paired: !local && <Time at={pairedAt} />,
            Projects: <Checkouts runner={runner} />,
          }}
        />
      </div>
      {me.isOwner ? <Actions runner={runner} /> : <p className="text-faint">Only the owner can change a runner.</p>}
    </div>
  );
}
