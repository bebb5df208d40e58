'use client';

import { describeHindrance, PULL_REQUEST_MODE_WORDS } from '@steward/core';
import { hostPath, type Proposal, projectName } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Lock, TriangleAlert, Users } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { boardPath } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { Checkbox, TextField } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';
import { Facts, ROWS } from '../../ui/section.tsx';
import { Empty } from '../../ui/states.tsx';
import { Code, Sentence } from '../../ui/text.tsx';
import { DemoOffer } from '../demo/offer.tsx';
import { describeRemote, SHIP_CONTENT_WORDS } from '../settings/words.tsx';
import { OverviewLink } from '../shell/dead-end.tsx';
import { Page, Reading } from '../shell/page.tsx';
import { useViewer } from '../shell/viewer.ts';
import { Suggestions } from './suggestions.tsx';

const withPath = z.object({ path: hostPath });
const withName = z.object({ name: projectName });

function ProposalForm({ proposal }: { proposal: Proposal }): ReactNode {
  const router = useRouter();
  const [name, setName] = useState(proposal.name);
  const [install, setInstall] = useState(true);
  const [copy, setCopy] = useState(proposal.copy);
  const [shipContent, setShipContent] = useState(false);
  const [opensPulls, setOpensPulls] = useState(false);
  const publish = opensPulls ? 'pull_request' : 'branch';
  const { problems, ifValid } = useCheck(withName, { name });
  const add = useMutation(
    api.projects.add.mutationOptions({ meta: ERROR_IN_FORM, onSuccess: (project) => router.push(boardPath(project)) }),
  );
  const busy = add.isPending || add.isSuccess;

  return (
    <Form
      aria-label="Proposal"
      className={`animate-appear ${ROWS} *:p-4`}
      busy={busy}
      onSubmit={() => ifValid(() => add.mutate({ path: proposal.path, name, install, copy, shipContent, publish }))}
    >
      <div className="flex flex-col gap-4">
        <TextField label="Project name" autoFocus value={name} problem={problems.name} onValue={setName} />
        <Facts
          facts={{
            Repository: <Code>{proposal.path}</Code>,
            'Base branch': <Code>{proposal.baseBranch}</Code>,
            Remote: describeRemote(proposal.remote),
          }}
        />
        {proposal.hindrance && (
          <Banner inset tone="steward" icon={TriangleAlert}>
            <Sentence text={describeHindrance(proposal.hindrance, proposal.path, proposal.agent)} />
          </Banner>
        )}
      </div>
      <div>
        <fieldset className="flex min-w-0 flex-col gap-2">
          <legend className="mb-2 font-medium">In each card’s worktree</legend>
          {proposal.install && (
            <Checkbox checked={install} onChecked={setInstall}>
              Run <Code>{proposal.install}</Code>
            </Checkbox>
          )}
          {proposal.copy.map((file) => (
            <Checkbox
              key={file}
              checked={copy.includes(file)}
              onChecked={(checked) => setCopy(checked ? [...copy, file] : copy.filter((other) => other !== file))}
            >
              Copy <Code>{file}</Code>
            </Checkbox>
          ))}
          {!proposal.install && proposal.copy.length === 0 && (
            <p className="text-soft">Nothing to set up: there is no lockfile, and no ignored file to copy.</p>
          )}
        </fieldset>
      </div>
      {proposal.forge?.problem === null && (
        <Checkbox checked={opensPulls} onChecked={setOpensPulls} hint={PULL_REQUEST_MODE_WORDS}>
          <span className="font-medium">Open pull requests in {proposal.forge.repository}</span>
        </Checkbox>
      )}
      {proposal.forge?.problem && (
        <p className="text-soft">
          <Sentence text={`Steward cannot open pull requests here yet. ${proposal.forge.problem}`} />
        </p>
      )}
      <Checkbox checked={shipContent} onChecked={setShipContent} hint={SHIP_CONTENT_WORDS}>
        <span className="font-medium">Ship session content</span>
      </Checkbox>
      <div className="flex flex-col gap-3">
        <FormError error={add.error} />
        <Button type="submit" look="primary" className="self-end" busy={busy}>
          Add project
        </Button>
      </div>
    </Form>
  );
}

function AddProject({ heading, about, children }: { heading: string; about: string; children?: ReactNode }): ReactNode {
  const [path, setPath] = useState('');
  const { problems, ifValid } = useCheck(withPath, { path: path.trim() });
  const inspect = useMutation(api.projects.inspect.mutationOptions({ meta: ERROR_IN_FORM }));

  return (
    <Reading>
      <div className="sm:mt-4">
        <h2 className="font-semibold text-xl">{heading}</h2>
        <p className="mt-1 text-base text-soft">{about}</p>
      </div>
      <div className="flex flex-col gap-4">
        <Form className="flex items-start gap-2" busy={inspect.isPending} onSubmit={() => ifValid(inspect.mutate)}>
          <TextField
            label="Repository path"
            hint="A Git repository on the host where Steward runs."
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
        {inspect.data && <ProposalForm proposal={inspect.data} />}
      </div>
      {!inspect.data && (
        <Suggestions
          onChoose={(found) => {
            setPath(found);
            inspect.mutate({ path: found });
          }}
        />
      )}
      {!inspect.data && children}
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
  const { me } = useViewer();
  return (
    <Page title="New project">
      {me.isOwner ? (
        <AddProject heading="Add a project" about={PROMISE} />
      ) : (
        <Empty icon={Lock} title="Only the owner can add a project" action={<OverviewLink />}>
          Adding one reaches into the host, so it is left to the person who runs this Steward.
        </Empty>
      )}
    </Page>
  );
}
