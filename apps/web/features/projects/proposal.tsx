import { describeHindrance, PULL_REQUEST_MODE_WORDS } from '@steward/core';
import { type ProposalView, projectName } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { GitMerge, TriangleAlert } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { boardPath } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { Checkbox, TextField } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';
import { Facts, ROWS } from '../../ui/section.tsx';
import { Code, Sentence } from '../../ui/text.tsx';
import { describeRemote, SHIP_CONTENT_WORDS } from '../settings/words.tsx';

const withName = z.object({ name: projectName });

type Joined = NonNullable<ProposalView['joins']>;

function Joining({ proposal, project }: { proposal: ProposalView; project: Joined }): ReactNode {
  const same = proposal.joins?.id === project.id;
  return (
    <Banner inset tone={same ? 'neutral' : 'steward'} icon={same ? GitMerge : TriangleAlert}>
      <b className="font-medium text-ink">This checkout will join {project.name}</b>
      {same
        ? ', which has the same remote.'
        : ', though Steward cannot tell from its remote that it is that repository.'}{' '}
      It shares that project’s board and settings, and {proposal.runner.name} may be given its cards.
    </Banner>
  );
}

/** `into` is the project that the checkout is meant for, whatever its remote. */
export function ProposalForm({ proposal, into }: { proposal: ProposalView; into: Joined | undefined }): ReactNode {
  const router = useRouter();
  const [name, setName] = useState(proposal.name);
  const [install, setInstall] = useState(true);
  const [copy, setCopy] = useState(proposal.copy);
  const [shipContent, setShipContent] = useState(false);
  const [opensPulls, setOpensPulls] = useState(false);
  const joined = into ?? proposal.joins;
  const checkout = { path: proposal.path, runner: proposal.runner.id, install, copy };
  const publish = opensPulls ? 'pull_request' : 'branch';
  const { problems, ifValid } = useCheck(withName, { name });
  const add = useMutation(
    api.projects.add.mutationOptions({
      meta: ERROR_IN_FORM,
      onSuccess(project) {
        if (joined) toast(`${proposal.runner.name} has joined ${project.name}`);
        router.push(boardPath(project));
      },
    }),
  );
  const busy = add.isPending || add.isSuccess;

  return (
    <Form
      aria-label="Proposal"
      className={`animate-appear ${ROWS} *:p-4`}
      busy={busy}
      onSubmit={() =>
        joined
          ? add.mutate({ ...checkout, project: joined.id })
          : ifValid(() => add.mutate({ ...checkout, name, shipContent, publish }))
      }
    >
      <div className="flex flex-col gap-4">
        {joined ? (
          <Joining proposal={proposal} project={joined} />
        ) : (
          <TextField label="Project name" autoFocus value={name} problem={problems.name} onValue={setName} />
        )}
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
      {!joined && proposal.forge?.problem === null && (
        <Checkbox checked={opensPulls} onChecked={setOpensPulls} hint={PULL_REQUEST_MODE_WORDS}>
          <span className="font-medium">Open pull requests in {proposal.forge.repository}</span>
        </Checkbox>
      )}
      {proposal.forge?.problem && (
        <p className="text-soft">
          <Sentence text={`Steward cannot open pull requests here yet. ${proposal.forge.problem}`} />
        </p>
      )}
      {!joined && (
        <Checkbox checked={shipContent} onChecked={setShipContent} hint={SHIP_CONTENT_WORDS}>
          <span className="font-medium">Ship session content</span>
        </Checkbox>
      )}
      <div className="flex flex-col gap-3">
        <FormError error={add.error} />
        <Button type="submit" look="primary" className="self-end" busy={busy}>
          {joined ? `Add to ${joined.name}` : 'Add project'}
        </Button>
      </div>
    </Form>
  );
}
