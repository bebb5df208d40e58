'use client';

import { LIMITS } from '@steward/core';
import { email, filledText, line, type MeView, password } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { LogOut } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { bindFields, changesTo, Form, FormError, useCheck } from '../../ui/form.tsx';
import { Section } from '../../ui/section.tsx';
import { Sentence } from '../../ui/text.tsx';
import { Page, Reading } from '../shell/page.tsx';
import { useViewer } from '../shell/viewer.ts';
import { leave } from './leave.ts';
import { Tokens } from './tokens.tsx';
import { Zone } from './zone.tsx';

const PANEL = 'flex flex-col gap-4 rounded-lg border bg-raised p-4 shadow-card';

const profile = z.object({ name: line(LIMITS.nameChars), email }).partial();

function Profile({ me }: { me: MeView }): ReactNode {
  const saved = { name: me.name, email: me.email ?? '' };
  const [edits, setEdits] = useState<Partial<typeof saved>>({});
  const values = { ...saved, ...edits };
  const changes = changesTo(saved, edits);
  const { problems, ifValid } = useCheck(profile, changes);
  const field = bindFields(values, problems, (name, value) => setEdits({ ...edits, [name]: value }));
  const onSuccess = (): void => {
    setEdits({});
    toast('Profile saved');
  };
  const save = useMutation(api.me.update.mutationOptions({ meta: ERROR_IN_FORM, onSuccess }));

  return (
    <Section title="Profile" about="Your name appears on what you do. Your email is only for signing in.">
      <Form className={PANEL} busy={save.isPending} onSubmit={() => ifValid(save.mutate)}>
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField label="Name" autoComplete="name" {...field('name')} />
          <TextField label="Email" type="email" autoComplete="username" {...field('email')} />
        </div>
        <FormError error={save.error} />
        <Button type="submit" className="self-end" busy={save.isPending} disabled={Object.keys(changes).length === 0}>
          Save profile
        </Button>
      </Form>
    </Section>
  );
}

const passwordChange = z.object({ password, current: filledText(128).optional() });
const BLANK = { password: '', current: '' };

function Password({ me }: { me: MeView }): ReactNode {
  const [values, setValues] = useState(BLANK);
  const { problems, ifValid } = useCheck(passwordChange, { ...values, current: values.current || undefined });
  const field = bindFields(values, problems, (name, value) => setValues({ ...values, [name]: value }));
  const onSuccess = (): void => {
    setValues(BLANK);
    toast('Password saved');
  };
  const save = useMutation(api.me.setPassword.mutationOptions({ meta: ERROR_IN_FORM, onSuccess }));
  const about = me.hasPassword
    ? 'Changing it signs out your other browsers.'
    : 'With an email and a password you can sign in without a link from `steward login`.';

  return (
    <Section title="Password" about={<Sentence text={about} />}>
      <Form className={PANEL} busy={save.isPending} onSubmit={() => ifValid(save.mutate)}>
        <div className="grid gap-4 sm:grid-cols-2">
          {me.hasPassword && (
            <TextField
              label="Current password"
              type="password"
              autoComplete="current-password"
              hint="Not needed if you signed in with a link."
              {...field('current')}
            />
          )}
          <TextField
            label="New password"
            type="password"
            autoComplete="new-password"
            hint="At least 10 characters."
            {...field('password')}
          />
        </div>
        <FormError error={save.error} />
        <Button type="submit" className="self-end" busy={save.isPending} disabled={values.password === ''}>
          {me.hasPassword ? 'Change password' : 'Set password'}
        </Button>
      </Form>
    </Section>
  );
}

export function Account(): ReactNode {
  const { me } = useViewer();
  return (
    <Page
      title="Account"
      actions={
        <Button icon={LogOut} onClick={leave}>
          Sign out
        </Button>
      }
    >
      <Reading>
        <Profile me={me} />
        <Zone me={me} className={PANEL} />
        <Password me={me} />
        <Tokens />
      </Reading>
    </Page>
  );
}
