import { AGENT_WORDS } from '@steward/core';
import type { CheckoutView, ProjectView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { withQuery } from '../../ui/address.tsx';
import { Button, buttonClass } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { Facts, ROWS, Section } from '../../ui/section.tsx';
import { Code, Sentence } from '../../ui/text.tsx';
import { RunnerLink } from '../runners/marks.tsx';
import { useViewer } from '../shell/viewer.ts';
import { mayAdminister } from './settings-page.tsx';
import { describeRemote } from './words.tsx';

function codeLines(lines: string[]): ReactNode {
  if (lines.length === 0) return 'None';
  return [...new Set(lines)].map((line) => (
    <p key={line}>
      <Code>{line}</Code>
    </p>
  ));
}

function describeProviders({ agents, fallback }: NonNullable<CheckoutView['providers']>): string {
  const order = agents.map((agent) => AGENT_WORDS[agent]).join(', then ');
  return fallback || agents.length === 1 ? order : `${order} · never falls back`;
}

function TakeOff({ project, checkout: { runner } }: { project: ProjectView; checkout: CheckoutView }): ReactNode {
  const remove = useMutation(api.runners.removeCheckout.mutationOptions());
  const cards =
    project.checkouts.length > 1 ? 'New cards go to the other runners.' : 'No card can run until there is another.';
  return (
    <Confirm
      question={`Take ${runner.name} off ${project.name}?`}
      consequence={`${cards} The repository and its worktrees stay on the host.`}
      yes="Remove checkout"
      onConfirm={() => remove.mutate({ project: project.id, runner: runner.id })}
    >
      <Button look="quiet" size="small" aria-label={`Remove the checkout on ${runner.name}`} busy={remove.isPending}>
        Remove
      </Button>
    </Confirm>
  );
}

function Checkout({ checkout, action }: { checkout: CheckoutView; action: ReactNode }): ReactNode {
  const { runner, hindrance, taskRemote } = checkout;
  return (
    <li aria-label={runner.name} className="flex flex-col gap-2 p-4">
      <div className="flex items-center justify-between gap-3">
        <h3 className="wrap-anywhere min-w-0 font-medium">
          <RunnerLink runner={runner} />
        </h3>
        {action}
      </div>
      {hindrance && (
        <p className="text-need">
          <Sentence text={hindrance.instruction} />
        </p>
      )}
      <Facts
        facts={{
          Path: <Code>{checkout.path}</Code>,
          Remote: describeRemote(checkout.remote),
          'Task remote': taskRemote && (
            <>
              <Code>{taskRemote.address}</Code>
              {taskRemote.problem && <p className="mt-1 text-soft">Failing: {taskRemote.problem}</p>}
            </>
          ),
          'Base branch': <Code>{checkout.baseBranch}</Code>,
          'Agents run as': checkout.agentUser && <Code>{checkout.agentUser}</Code>,
          Providers: checkout.providers && describeProviders(checkout.providers),
          'Set-up': codeLines(checkout.setup),
          'Copied files': codeLines(checkout.copy),
        }}
      />
    </li>
  );
}

export function Checkouts({ project }: { project: ProjectView }): ReactNode {
  const mayChange = useViewer().me.isOwner && mayAdminister(project);
  const add = mayChange && (
    <Link href={`/projects/new${withQuery('', { project: project.name })}`} className={buttonClass('plain', 'small')}>
      <Plus /> Add a checkout
    </Link>
  );
  return (
    <Section
      title="Checkouts"
      aside={add}
      about={<Sentence text="A card goes to a runner with room. Each is set up in `runner.yaml` on its own host." />}
    >
      <ul className={ROWS}>
        {project.checkouts.map((checkout) => (
          <Checkout
            key={checkout.runner.id}
            checkout={checkout}
            action={mayChange && <TakeOff project={project} checkout={checkout} />}
          />
        ))}
        {project.checkouts.length === 0 && (
          <li className="p-4 text-faint">No runner has a checkout of this project.</li>
        )}
      </ul>
    </Section>
  );
}
