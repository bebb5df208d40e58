import type { ProjectView } from '@steward/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Loaded } from '../../ui/states.tsx';
import { OpenLink } from './open-link.tsx';

/** For a project's administrator. */
export function AddGroup({ project }: { project: Pick<ProjectView, 'id'> }): ReactNode {
  const telegram = useQuery(api.telegram.get.queryOptions());
  const make = useMutation(api.telegram.linkGroup.mutationOptions());
  return (
    <Loaded query={telegram} what="Telegram">
      {({ bot, chat, openLinks }) =>
        chat ? (
          <div className="flex flex-col gap-3">
            <Button
              icon={Send}
              className="self-start"
              busy={make.isPending}
              onClick={() => make.mutate({ project: project.id })}
            >
              Add a Telegram group
            </Button>
            <OpenLink
              link={make.data}
              openLinks={openLinks}
              label="Choose a group in Telegram"
              steps="Everyone in it will see this project’s messages."
              otherwise={`For one topic of a forum, add @${bot?.username} to the group, then send this in the topic, as yourself and not anonymously:`}
            />
          </div>
        ) : (
          <p className="text-soft">
            To post to a Telegram group, first {bot ? 'link your own account' : 'set up Telegram'} under{' '}
            <Link href="/channels" className="text-accent-ink underline">
              Channels
            </Link>
            .
          </p>
        )
      }
    </Loaded>
  );
}
