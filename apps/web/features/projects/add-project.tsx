'use client';

import { hostPath, type ProjectView, type RunnerView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Lock, Users } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Button, buttonClass } from '../../ui/button.tsx';
import { SelectField, TextField } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { DemoOffer } from '../demo/offer.tsx';
import { FirstRunner } from '../runners/first-runner.tsx';
import { byName, labelOf } from '../runners/standing.ts';
import { ADD_RUNNER_PATH, useRunners } from '../runners/use-runners.ts';
import { OverviewLink } from '../shell/dead-end.tsx';
import { Page, Reading } from '../shell/page.tsx';
import { useViewer } from '../shell/viewer.ts';
import { ProposalForm } from './proposal.tsx';
import { Suggestions } from './suggestions.tsx';

const withPath = z.object({ path: hostPath });

/** The children are for someone who has not chosen a repository yet. */
type AddingProps = { into?: ProjectView; children?: ReactNode };

function Repository({ runners, into, children }: AddingProps & { runners: [RunnerView, ...RunnerView[]] }): ReactNode {
  const wanted = useSearchParams().get('runner');
  const connected = runners.filter((each) => each.connected);
  // Chosen once, so that another host's coming or going cannot change it under a path that is being typed.
  const [usual] = useState(connected.find(({ local }) => local) ?? connected.find(({ draining }) => !draining));
  const runner = runners.find(({ id }) => id === (wanted ?? usual?.id)) ?? runners[0];
  const [path, setPath] = useState('');
  const { problems, ifValid } = useCheck(withPath, { path: path.trim() });
  const inspect = useMutation(api.projects.inspect.mutationOptions({ meta: ERROR_IN_FORM }));
  const look = (found: string): void => inspect.mutate({ path: found, runner: runner.id });

  return (
    <>
      <div className="flex flex-col gap-4">
        <Form
          className="flex flex-wrap items-start gap-x-2 gap-y-4"
          busy={inspect.isPending}
          onSubmit={() => ifValid((valid) => look(valid.path))}
        >
          {runners.length > 1 && (
            <SelectField
              label="Runner"
              className="w-full sm:w-44"
              options={runners.map((each) => [each.id, labelOf(each)] as const)}
              value={runner.id}
              onValue={(id) => {
                changeQuery({ runner: id }, 'replaceState');
                inspect.reset();
              }}
            />
          )}
          <TextField
            label="Repository path"
            hint={`A Git repository on ${runner.local ? 'the host where Steward runs' : runner.name}.`}
            placeholder="~/code/shop"
            className="flex-1"
            autoFocus
            autoCapitalize="none"
            spellCheck={false}
            value={path}
            problem={problems.path}
            onValue={(typed) => {
              setPath(typed);
              inspect.reset();
            }}
          />
          <Button type="submit" look={inspect.data ? 'plain' : 'primary'} className="mt-6.5" busy={inspect.isPending}>
            Continue
          </Button>
        </Form>
        <FormError error={inspect.error} />
        {inspect.data && <ProposalForm proposal={inspect.data} into={into} />}
      </div>
      {!inspect.data && !into && runner.connected && (
        <Suggestions
          runnerId={runner.id}
          onChoose={(found) => {
            setPath(found);
            look(found);
          }}
        />
      )}
      {!inspect.data && children}
    </>
  );
}

function AllHaveIt({ project }: { project: ProjectView }): ReactNode {
  return (
    <div className="flex flex-wrap items-center justify-between gap-3 rounded-lg bg-hover p-4">
      <p>Every runner has a checkout of {project.name} already.</p>
      <Link href={ADD_RUNNER_PATH} className={buttonClass('primary')}>
        Add a runner
      </Link>
    </div>
  );
}

function AddProject({ heading, about, into, children }: AddingProps & { heading: string; about: string }): ReactNode {
  const isFree = ({ id, revokedAt }: RunnerView): boolean =>
    !revokedAt && !into?.checkouts.some(({ runner }) => runner.id === id);
  return (
    <Reading>
      <div className="sm:mt-4">
        <h2 className="font-semibold text-xl">{heading}</h2>
        <p className="mt-1 text-base text-soft">{about}</p>
      </div>
      <Loaded query={useRunners()} what="the runners">
        {(all) => {
          const [first, ...rest] = all.filter(isFree).sort(byName);
          if (first)
            return (
              <Repository runners={[first, ...rest]} into={into}>
                {children}
              </Repository>
            );
          return (
            <>
              {into?.checkouts.length ? <AllHaveIt project={into} /> : <FirstRunner />}
              {children}
            </>
          );
        }}
      </Loaded>
    </Reading>
  );
}

const PROMISE = 'Each card gets a worktree and a branch of its own, so your checkout stays as it is.';

export function FirstRun(): ReactNode {
  const { me } = useViewer();
  return (
    <Page title="Welcome">
      {me.isOwner ? (
        <AddProject
          heading="Add your first project"
          about={`Steward watches your coding agents, fixes the few things that are safe to fix, and tells you once when it cannot. ${PROMISE}`}
        >
          <DemoOffer />
        </AddProject>
      ) : (
        <Empty icon={Users} title="You are not in any project">
          Ask a project’s administrator for an invitation link.
        </Empty>
      )}
    </Page>
  );
}

export function NewProject(): ReactNode {
  const { me, projects } = useViewer();
  const wanted = useSearchParams().get('project');
  const into = projects.find(({ name }) => name === wanted);
  return (
    <Page title={into ? 'New checkout' : 'New project'}>
      {me.isOwner ? (
        <AddProject heading={into ? `Add a checkout of ${into.name}` : 'Add a project'} about={PROMISE} into={into} />
      ) : (
        <Empty icon={Lock} title="Only the owner can add a project" action={<OverviewLink />}>
          Adding one reaches into the host, so it is left to the person who runs this Steward.
        </Empty>
      )}
    </Page>
  );
}
