/** Runners › Add: the line, its code's last minutes, and then the host that used it. */
import { type Instant, minutes, seconds } from '@steward/core';
import { PAIRING_MINUTES, type PairingView, type RunnerView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { CircleCheck, LoaderCircle, RotateCw } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useEffect, useState } from 'react';
import { api } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Button, buttonClass } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { FormError } from '../../ui/form.tsx';
import { Skeleton } from '../../ui/states.tsx';
import { Sentence } from '../../ui/text.tsx';
import { HostFacts, Troubles } from './details.tsx';
import { Reach } from './reach.tsx';
import { newProjectPath } from './use-runners.ts';

const close = (): void => changeQuery({ add: null, again: null }, 'replaceState');

function useSecondsUntil(deadline: Instant): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), seconds(1));
    return () => clearInterval(timer);
  }, []);
  return Math.max(0, Math.floor((deadline - now) / seconds(1)));
}

type LineProps = { pairing: PairingView; madeAt: Instant; expired: boolean; again: boolean; onRenew: () => void };

/** It counts from when the code came, since this browser's clock may not be the server's. Only a press makes another. */
function Line({ pairing, madeAt, expired, again, onRenew }: LineProps): ReactNode {
  const [laptop, setLaptop] = useState(false);
  const left = useSecondsUntil(madeAt + minutes(PAIRING_MINUTES));
  const over = expired || left === 0;
  return (
    <>
      <div className="flex flex-col gap-3">
        <p className="text-base">
          {again
            ? 'Paste this on its host. It gets a new token, and keeps its cards and checkouts.'
            : 'Paste this on the work host, as the user whose agents are logged in.'}
        </p>
        {over ? (
          <div className="flex flex-wrap items-center justify-between gap-3 rounded-lg bg-hover p-3">
            <p role="status">The code has expired, unused.</p>
            <Button look="primary" icon={RotateCw} onClick={onRenew}>
              Make a new code
            </Button>
          </div>
        ) : (
          <>
            <div className="flex flex-col gap-2.5 rounded-lg bg-hover p-3">
              <Copyable label="Install command" text={pairing.line + (laptop ? ' --laptop' : '')} />
              <div className="flex flex-wrap justify-between gap-x-4 gap-y-1 text-soft">
                <p role="status" className="flex items-center gap-2">
                  <LoaderCircle className="size-3.5! animate-spin" /> Waiting for the host…
                </p>
                <p>
                  Works once, for another{' '}
                  <span role="timer" className="font-medium text-ink">
                    {Math.floor(left / 60)}:{String(left % 60).padStart(2, '0')}
                  </span>
                </p>
              </div>
            </div>
            {!again && (
              <Checkbox checked={laptop} onChecked={setLaptop}>
                It is a laptop <span className="text-faint">· may sleep without an alarm</span>
              </Checkbox>
            )}
          </>
        )}
        <p className="text-faint">
          It fetches the runner from this Steward, pairs it, and installs it as a service. The host needs Node 20, git
          and tmux. It only dials out.
        </p>
      </div>
      <Reach reach={pairing.reach} />
    </>
  );
}

function Paired({ runner, onAnother }: { runner: RunnerView; onAnother: (() => void) | null }): ReactNode {
  const { name, connected, checkouts } = runner;
  return (
    <>
      <div role="status" className="flex gap-3">
        {connected ? (
          <CircleCheck className="mt-1 size-5! text-proven" />
        ) : (
          <LoaderCircle className="mt-1 size-5! animate-spin text-faint" />
        )}
        <div className="wrap-anywhere min-w-0">
          <p className="font-semibold text-xl">
            {name} is {connected ? 'connected' : 'paired'}
          </p>
          <p className="text-base text-soft">
            {!connected && (
              <Sentence text="Waiting for it to start. If it does not, run `steward runner check` there." />
            )}
            {connected && checkouts.length > 0 && `It has ${checkouts.map(({ project }) => project.name).join(', ')}.`}
            {connected &&
              checkouts.length === 0 &&
              'Next, add a repository on it. A clone of a project that you have joins that project.'}
          </p>
        </div>
      </div>
      {connected && <Troubles runner={runner} />}
      {connected && <HostFacts runner={runner} />}
      <div className="flex flex-wrap justify-end gap-2">
        {onAnother && (
          <Button look="quiet" className="mr-auto -ml-3" onClick={onAnother}>
            Add another
          </Button>
        )}
        <Button onClick={close}>Done</Button>
        {connected && (
          <Link href={newProjectPath(runner)} className={buttonClass(checkouts.length === 0 ? 'primary' : 'plain')}>
            Add a project on it
          </Link>
        )}
      </div>
    </>
  );
}

function Pairing(props: Omit<LineProps, 'expired'>): ReactNode {
  const { data } = useQuery(api.pairings.get.queryOptions({ input: { id: props.pairing.id } }));
  if (data?.runner) return <Paired runner={data.runner} onAnother={props.again ? null : props.onRenew} />;
  return <Line {...props} expired={data?.state === 'expired'} />;
}

/** `again` is the runner that the host is to go on as. */
export function AddRunner({ again }: { again: RunnerView | undefined }): ReactNode {
  // Being static, it is left alone by the news that refetches every other query.
  const made = useQuery(
    api.pairings.create.queryOptions({ input: { runner: again?.id }, staleTime: 'static', gcTime: 0, retry: false }),
  );
  const renew = (): void => void made.refetch();
  return (
    <Modal place="centre" onClose={close}>
      <ModalBar>
        <ModalTitle className="truncate font-medium">{again ? `Pair ${again.name} again` : 'Add a runner'}</ModalTitle>
      </ModalBar>
      <div className="flex flex-col gap-5 p-4 sm:p-6">
        {made.isPending && <Skeleton what="a pairing code" />}
        <FormError error={made.error} />
        {made.data && (
          <Pairing
            key={made.data.id}
            pairing={made.data}
            madeAt={made.dataUpdatedAt}
            again={again !== undefined}
            onRenew={renew}
          />
        )}
      </div>
    </Modal>
  );
}
