'use client';

import { LIMITS } from '@steward/core';
import { email, line, type MeView, password } from '@steward/protocol';
import { skipToken, useMutation, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { type ReactNode, useState, useSyncExternalStore } from 'react';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api, client, signIn } from '../../api/client.ts';
import { isRefusal } from '../../api/failure.ts';
import { boardPath } from '../../ui/address.tsx';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { bindFields, Form, FormError, useCheck } from '../../ui/form.tsx';
import { Skeleton } from '../../ui/states.tsx';
import { ROLE_WORDS } from '../settings/roles.ts';
import { OverviewLink } from '../shell/dead-end.tsx';
import { Doorway } from './doorway.tsx';

const newAccount = z.object({ name: line(LIMITS.nameChars), email, password });
type Account = z.output<typeof newAccount>;

/** The token is in the fragment, which a browser sends to no server and no log. */
function useToken(): string | null {
  const subscribe = (onChange: () => void): (() => void) => {
    window.addEventListener('hashchange', onChange);
    return () => window.removeEventListener('hashchange', onChange);
  };
  return useSyncExternalStore(
    subscribe,
    () => location.hash.slice(1),
    () => null,
  );
}

async function join(token: string, account: Account | undefined): Promise<void> {
  const { project } = await client.invitations.accept({ token, account });
  // The invitation is spent by now. Should signing in fail, the board sends the person to the sign-in page.
  if (account) await signIn({ email: account.email, password: account.password }).catch(() => undefined);
  location.replace(boardPath({ name: project }));
}

function JoinForm({ token, me }: { token: string; me: MeView | undefined }): ReactNode {
  const [values, setValues] = useState<Account>({ name: '', email: '', password: '' });
  const { problems, ifValid } = useCheck(newAccount, values);
  const accept = useMutation({ mutationFn: (account?: Account) => join(token, account), meta: ERROR_IN_FORM });
  const busy = accept.isPending || accept.isSuccess;
  const field = bindFields(values, problems, (name, value) => setValues({ ...values, [name]: value }));

  return (
    <Form
      className="flex flex-col gap-4"
      busy={busy}
      onSubmit={() => (me ? accept.mutate(undefined) : ifValid(accept.mutate))}
    >
      {!me && (
        <>
          <TextField label="Name" autoComplete="name" autoFocus {...field('name')} />
          <TextField label="Email" type="email" autoComplete="username" {...field('email')} />
          <TextField
            label="Password"
            type="password"
            autoComplete="new-password"
            hint="At least 10 characters."
            {...field('password')}
          />
        </>
      )}
      <FormError error={accept.error} />
      <Button type="submit" look="primary" busy={busy}>
        <span className="truncate">{me ? `Join as ${me.name}` : 'Create account and join'}</span>
      </Button>
    </Form>
  );
}

export function Invite(): ReactNode {
  const token = useToken();
  const me = useQuery(api.me.get.queryOptions({ staleTime: 'static', refetchOnWindowFocus: false }));
  // Accepting spends the token, so asking about it again would end a successful visit with an error.
  const offer = useQuery(
    api.invitations.preview.queryOptions({ input: token ? { token } : skipToken, staleTime: 'static' }),
  );

  if (token === '' || offer.error) {
    const unreachable = offer.error && !isRefusal(offer.error);
    return (
      <Doorway title="This invitation cannot be opened">
        {offer.error ? (
          <FormError error={offer.error} />
        ) : (
          <p>The link is cut short. Copy all of it, with the part after #.</p>
        )}
        {unreachable ? <Button onClick={() => offer.refetch()}>Try again</Button> : <OverviewLink />}
      </Doorway>
    );
  }
  if (!token || !offer.data || !me.isFetched) {
    return (
      <Doorway title="Invitation">
        <Skeleton what="the invitation" />
      </Doorway>
    );
  }

  const { project, role, invitedBy } = offer.data;
  return (
    <Doorway
      title={`Join ${project}`}
      about={`${invitedBy} invited you as ${ROLE_WORDS[role].one}, who ${ROLE_WORDS[role].may}.`}
      footnote={
        <>
          {me.data ? 'Not you?' : 'Have an account?'}{' '}
          <Link href={`/sign-in?next=/invite#${token}`} className="font-medium text-accent-ink">
            Sign in first
          </Link>
        </>
      }
    >
      <JoinForm token={token} me={me.data} />
    </Doorway>
  );
}
