import type { Role } from '@steward/core';
import type { InvitationView, ProjectView } from '@steward/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Link2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { ShownOnce } from '../../ui/copyable.tsx';
import { SelectField } from '../../ui/fields.tsx';
import { Form, FormError } from '../../ui/form.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { LoadedRows } from '../../ui/states.tsx';
import { capitalized } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { ROLE_OPTIONS, ROLE_WORDS } from './roles.ts';

function Invitation({ invitation, project }: { invitation: InvitationView; project: ProjectView }): ReactNode {
  const revoke = useMutation(api.invitations.revoke.mutationOptions());
  return (
    <li className="flex items-center gap-3 py-2 pr-2 pl-4">
      <Link2 className="text-faint" />
      <p className="flex-1">
        For {ROLE_WORDS[invitation.role].one}{' '}
        <span className="text-faint">
          · expires <Time at={invitation.expiresAt} />
        </span>
      </p>
      <Button
        look="quiet"
        busy={revoke.isPending}
        onClick={() => revoke.mutate({ project: project.id, id: invitation.id })}
      >
        Revoke
      </Button>
    </li>
  );
}

export function Invitations({ project }: { project: ProjectView }): ReactNode {
  const [role, setRole] = useState<Role>('viewer');
  const unused = useQuery(api.invitations.list.queryOptions({ input: { project: project.id } }));
  const create = useMutation(api.invitations.create.mutationOptions({ meta: ERROR_IN_FORM }));
  const made = unused.data?.some(({ id }) => id === create.data?.id) ? create.data : undefined;

  return (
    <Section title="Invitations" about="A link lets one person join. Send it to them yourself.">
      <div className={ROWS}>
        <Form
          className="flex flex-col gap-3 p-4"
          busy={create.isPending}
          onSubmit={() => create.mutate({ project: project.id, role })}
        >
          <div className="flex items-start gap-2">
            <SelectField
              label="Invite as"
              className="flex-1"
              hint={`${capitalized(ROLE_WORDS[role].may)}.`}
              options={ROLE_OPTIONS}
              value={role}
              onValue={setRole}
            />
            <Button type="submit" className="mt-6.5" busy={create.isPending}>
              Create link
            </Button>
          </div>
          <FormError error={create.error} />
          {made && <ShownOnce label="Invitation link" text={made.url} />}
        </Form>
        <LoadedRows
          query={unused}
          what="the invitations"
          empty="No unused invitations."
          row={(invitation) => <Invitation key={invitation.id} invitation={invitation} project={project} />}
        />
      </div>
    </Section>
  );
}
