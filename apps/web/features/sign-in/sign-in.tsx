'use client';

import { email, filledText } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Link2Off } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { signIn } from '../../api/client.ts';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { bindFields, Form, FormError, useCheck } from '../../ui/form.tsx';
import { Sentence } from '../../ui/text.tsx';
import { Doorway } from './doorway.tsx';
import { nextPath } from './next-path.ts';

const credentials = z.object({ email, password: filledText(128) });

export function SignIn(): ReactNode {
  const params = useSearchParams();
  const [values, setValues] = useState({ email: '', password: '' });
  const { problems, ifValid } = useCheck(credentials, values);
  const field = bindFields(values, problems, (name, value) => setValues({ ...values, [name]: value }));
  const enter = useMutation({
    mutationFn: signIn,
    meta: ERROR_IN_FORM,
    // The fragment travels on, so that an invitation's token never has to enter a query string.
    onSuccess: () => location.replace(nextPath(params.get('next'), location.origin) + location.hash),
  });
  const busy = enter.isPending || enter.isSuccess;

  return (
    <Doorway
      title="Sign in to Steward"
      footnote={<Sentence text="No password, or forgot it? Run `steward login` on the host for a one-time link." />}
    >
      {params.get('error') === 'link' && (
        <Banner inset tone="steward" icon={Link2Off}>
          That sign-in link has been used or has expired.
        </Banner>
      )}
      {params.get('error') === 'limit' && (
        <Banner inset tone="steward" icon={Link2Off}>
          Too many links that do not work have come from your address. Wait a minute, then open yours again.
        </Banner>
      )}
      <Form className="flex flex-col gap-4" busy={busy} onSubmit={() => ifValid(enter.mutate)}>
        <TextField label="Email" type="email" autoComplete="username" autoFocus {...field('email')} />
        <TextField label="Password" type="password" autoComplete="current-password" {...field('password')} />
        <FormError error={enter.error} />
        <Button type="submit" look="primary" busy={busy}>
          Sign in
        </Button>
      </Form>
    </Doorway>
  );
}
