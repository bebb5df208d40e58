'use client';

import type { MemberView, ProjectView } from '@steward/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import { UserMinus } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { IconButton } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { Select } from '../../ui/fields.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useViewer } from '../shell/viewer.ts';
import { Invitations } from './invitations.tsx';
import { ROLE_OPTIONS, ROLE_WORDS } from './roles.ts';
import { mayAdminister, SettingsPage } from './settings-page.tsx';

function Member({ member, project }: { member: MemberView; project: ProjectView }): ReactNode {
  const isMe = useViewer().me.id === member.id;
  const who = { project: project.id, id: member.id };
  const setRole = useMutation(api.members.setRole.mutationOptions({ scope: { id: member.id } }));
  const remove = useMutation(api.members.remove.mutationOptions());

  return (
    <li className="flex items-center gap-2 px-4 py-2.5">
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">
          {member.name} {isMe && <span className="font-normal text-faint">(you)</span>}
        </p>
        {member.email && <p className="truncate text-faint text-xs">{member.email}</p>}
      </div>
      {mayAdminister(project) ? (
        <>
          <Select
            aria-label={`Role of ${member.name}`}
            options={ROLE_OPTIONS}
            value={setRole.isPending ? setRole.variables.role : member.role}
            onValue={(role) => setRole.mutate({ ...who, role })}
          />
          <Confirm
            question={isMe ? `Leave ${project.name}?` : `Remove ${member.name}?`}
            consequence={`${isMe ? 'You' : 'They'} will see nothing of this project without a new invitation.`}
            yes={isMe ? 'Leave project' : 'Remove member'}
            no="Back"
            onConfirm={() => remove.mutate(who)}
          >
            <IconButton icon={UserMinus} label={`Remove ${member.name}`} className="-mr-1.5" />
          </Confirm>
        </>
      ) : (
        <span className="text-soft">{ROLE_WORDS[member.role].name}</span>
      )}
    </li>
  );
}

function MemberList({ project }: { project: ProjectView }): ReactNode {
  const members = useQuery(api.members.list.queryOptions({ input: { project: project.id } }));
  return (
    <Section title="Members" about="Only members see this project.">
      <Loaded query={members} what="the members">
        {(list) => (
          <ul className={ROWS}>
            {list.map((member) => (
              <Member key={member.id} member={member} project={project} />
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

export function Members(): ReactNode {
  return (
    <SettingsPage part="Members">
      {(project) => (
        <>
          <MemberList project={project} />
          {mayAdminister(project) && <Invitations project={project} />}
        </>
      )}
    </SettingsPage>
  );
}
