/** What the palette offers, beside the cards that it finds. */
import { hasRole, nameOfDuty, type Verb } from '@steward/core';
import type { CardView } from '@steward/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import {
  CornerDownRight,
  Keyboard,
  LogOut,
  type LucideIcon,
  Moon,
  Pause,
  Play,
  Plus,
  Settings,
  SquareKanban,
} from 'lucide-react';
import { useRouter, useSearchParams } from 'next/navigation';
import { toast } from 'sonner';
import { api, client } from '../../api/client.ts';
import { boardPath, changeQuery, standingPath } from '../../ui/address.tsx';
import { leave } from '../account/leave.ts';
import { VERB_WORDS } from '../card/words.ts';
import { consequenceOf, targetOf } from '../inbox/actions.ts';
import { ADD_RUNNER_PATH } from '../runners/use-runners.ts';
import { PARTS, settingsPath } from '../settings/parts.ts';
import { OTHER_PLACES, PLACES } from '../shell/places.ts';
import { useAddressedProject, useViewer } from '../shell/viewer.ts';
import { KINDS, StandingIcon } from '../standing/kinds.ts';

export type Entry = {
  id: string;
  group: string;
  icon: LucideIcon;
  words: string;
  aside?: string;
  /** Offered only once something is typed. */
  quiet?: boolean;
  /** What cannot be undone, for which the palette asks first. */
  consequence?: string;
  run: () => void;
};

const COMMANDS = [
  'run',
  'confirm',
  'approve',
  'grant',
  'continue',
  'retry',
  'stop',
  'done',
  'reject',
  'cancel',
  'delete',
] as const satisfies Verb[];

function useCardEntries(): Entry[] {
  const id = useSearchParams().get('card') ?? '';
  const { data: card } = useQuery(api.tasks.get.queryOptions({ input: { id }, enabled: id !== '' }));
  const command = useMutation({
    async mutationFn({ verb, card }: { verb: (typeof COMMANDS)[number]; card: CardView }): Promise<void> {
      await client.tasks[verb](targetOf(verb, card));
      if (verb === 'delete') changeQuery({ card: null });
    },
  });
  if (!card) return [];
  const entry = (verb: Verb, run: () => void): Entry => ({
    ...{ id: verb, group: 'This card', icon: CornerDownRight, run, consequence: consequenceOf(verb, [card]) },
    words: `${VERB_WORDS[verb]}${verb === 'grant' ? ' to' : ''} #${card.number}`,
  });
  return [
    ...COMMANDS.filter((verb) => card.verbs.includes(verb)).map((verb) =>
      entry(verb, () => command.mutate({ verb, card })),
    ),
    ...(card.verbs.includes('edit') ? [entry('edit', () => changeQuery({ edit: '1' }, 'replaceState'))] : []),
  ];
}

function useActionEntries(showKeys: () => void): Entry[] {
  const { me, projects } = useViewer();
  const addressed = useAddressedProject();
  const operated = projects.filter(({ role }) => hasRole(role, 'operator'));
  const pausing = useMutation({
    mutationFn: ({ project, paused }: { project?: string; paused: boolean }) =>
      client.projects[paused ? 'pause' : 'resume']({ project }),
    onSuccess: (changed, { paused }) =>
      toast(`${paused ? 'Paused' : 'Resumed'} ${changed.map(({ name }) => name).join(', ')}`),
  });
  const action = (words: string, icon: LucideIcon, run: () => void, more?: Partial<Entry>): Entry => ({
    ...{ id: words, group: 'Actions', words, icon, run },
    ...more,
  });
  const pause = (paused: boolean, name: string, project: string | undefined, quiet: boolean): Entry =>
    action(`${paused ? 'Pause' : 'Resume'} ${name}`, paused ? Pause : Play, () => pausing.mutate({ project, paused }), {
      quiet,
    });
  const everywhere = [true, false].filter(
    (paused) => operated.length > 1 && operated.some(({ settings }) => settings.paused !== paused),
  );
  return [
    ...(operated.length > 0 ? [action('New card', Plus, () => changeQuery({ new: '1' }), { aside: 'c' })] : []),
    ...operated.map(({ id, name, settings }) => pause(!settings.paused, name, id, id !== addressed?.id)),
    ...everywhere.map((paused) => pause(paused, 'all projects', undefined, addressed !== undefined)),
    // The page's own switch, which has the bedtime check and the digest behind it.
    action(`Switch Away ${me.awaySince ? 'off' : 'on'}`, Moon, () => document.getElementById('away')?.click()),
    action('Show keys', Keyboard, showKeys, { aside: '?' }),
    action('Sign out', LogOut, leave, { quiet: true }),
  ];
}

function usePlaceEntries(): Entry[] {
  const { me, projects } = useViewer();
  const router = useRouter();
  const { data: duties = [] } = useQuery(api.duties.list.queryOptions({ input: {} }));
  const place = (group: string, words: string, icon: LucideIcon, href: string, quiet = false): Entry => ({
    ...{ id: href, group, words, icon, quiet },
    run: () => router.push(href),
  });
  return [
    ...projects.map((project) => place('Projects', project.name, SquareKanban, boardPath(project))),
    ...(me.isOwner ? [place('Projects', 'New project', Plus, '/projects/new', true)] : []),
    ...(me.isOwner ? [place('Pages', 'Runners › Add', Plus, ADD_RUNNER_PATH, true)] : []),
    ...[...PLACES, ...OTHER_PLACES].map(({ name, icon, href }) => place('Pages', name, icon, href)),
    ...projects.flatMap((project) =>
      PARTS.map((part) =>
        place('Settings', `${project.name} › ${part} settings`, Settings, settingsPath(project, part), true),
      ),
    ),
    ...projects.map((project) =>
      place('Standing work', `${project.name} › Standing work`, StandingIcon, standingPath(project), true),
    ),
    ...duties.map(({ id, kind, name, project }) =>
      place(
        'Standing work',
        `${project.name} › ${nameOfDuty({ kind, name })}`,
        KINDS[kind].icon,
        standingPath(project, id),
        true,
      ),
    ),
  ];
}

export const useEntries = (showKeys: () => void): Entry[] => [
  ...useCardEntries(),
  ...useActionEntries(showKeys),
  ...usePlaceEntries(),
];
