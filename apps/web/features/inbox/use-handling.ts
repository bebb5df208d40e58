import type { InboxItem, OutcomesView } from '@steward/protocol';
import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { toast } from 'sonner';
import { client } from '../../api/client.ts';
import { messageOf } from '../../api/failure.ts';
import { ACTIONS, type ActionName, applies, nameOf, targetOf } from './actions.ts';

/** `send` gives a refusal, or throws one, or else all went well. */
export type Deed = {
  doing: string;
  did: string;
  applies: (item: InboxItem) => boolean;
  send: (item: InboxItem) => Promise<string | null>;
};

export type Outcome = { key: string; name: string; words: string; refused: boolean };

const refusalIn = ([outcome]: OutcomesView): string | null => outcome?.refusal ?? null;

async function command(name: ActionName, item: InboxItem): Promise<string | null> {
  if (item.type === 'session') return refusalIn(await client.sessions.adopt({ ids: [item.session.id] }));
  if (item.type !== 'card' || name === 'adopt') return null;
  // Named by its incident, it is refused if the card has since met other trouble.
  if (name === 'continue' && item.incident) {
    return refusalIn(await client.incidents.continue({ ids: [item.incident.id] }));
  }
  await client.tasks[name](targetOf(name, item.card));
  return null;
}

export const deedOf = (name: ActionName): Deed => ({
  ...ACTIONS[name],
  applies: (item) => applies(name, item),
  send: (item) => command(name, item),
});

async function attempt(deed: Deed, item: InboxItem): Promise<Outcome> {
  const about = { key: item.key, name: nameOf(item) };
  if (!deed.applies(item)) return { ...about, words: 'Skipped: that does not apply to it.', refused: true };
  const refusal = await deed.send(item).catch(messageOf);
  return { ...about, words: refusal ?? deed.did, refused: refusal !== null };
}

type Handling = {
  /** What is being done to each item, by key, until the server's own account has arrived. */
  busy: Record<string, string>;
  /** Of the last deed that was done to several. */
  outcomes: Outcome[];
  handle: (deed: Deed, items: InboxItem[]) => Promise<void>;
  dismiss: () => void;
};

export function useHandling(): Handling {
  const cache = useQueryClient();
  const [busy, setBusy] = useState<Record<string, string>>({});
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);

  async function handle(deed: Deed, items: InboxItem[]): Promise<void> {
    const keys = items.filter(deed.applies).map(({ key }) => key);
    setBusy((all) => ({ ...all, ...Object.fromEntries(keys.map((key) => [key, deed.doing])) }));
    const all = await Promise.all(items.map((item) => attempt(deed, item)));
    const [only, second] = all;
    if (second) setOutcomes(all);
    else if (only?.refused) toast.error(`${only.name}: ${only.words}`);
    else if (only) toast(`${only.words} ${only.name}`, { id: 'handled' });
    if (all.some(({ refused }) => !refused)) await cache.invalidateQueries();
    setBusy((all) => Object.fromEntries(Object.entries(all).filter(([key]) => !keys.includes(key))));
  }

  return { busy, outcomes, handle, dismiss: () => setOutcomes([]) };
}
