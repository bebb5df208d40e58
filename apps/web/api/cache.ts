import type { LiveEvent } from '@steward/protocol';
import { MutationCache, matchQuery, type Query, QueryClient, type QueryKey } from '@tanstack/react-query';
import { toast } from 'sonner';
import { api } from './client.ts';
import { isRefusal, messageOf } from './failure.ts';

/** For a mutation whose form shows its error. Any other failure is told in a toast. */
export const ERROR_IN_FORM = { errorInForm: true };

export function createCache(): QueryClient {
  const cache: QueryClient = new QueryClient({
    defaultOptions: {
      // A browser without a network still reaches a Steward on loopback.
      queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && !isRefusal(error) },
      mutations: { networkMode: 'always' },
    },
    mutationCache: new MutationCache({
      // Awaited, so that what a change showed early stays until the server's own account replaces it.
      onSuccess: () => cache.invalidateQueries(),
      onError: (error, _input, _result, { meta }) => {
        if (!meta?.errorInForm) toast.error(messageOf(error));
      },
    }),
  });
  return cache;
}

type Topic = LiveEvent['topic'];

const EVERYTHING: QueryKey[] = [api.key()];
const STALE_AFTER: Record<Topic, QueryKey[]> = {
  hello: EVERYTHING,
  ping: [],
  project: EVERYTHING,
  tasks: [
    api.tasks.key(),
    api.projects.key(),
    api.night.key(),
    api.overview.key(),
    api.inbox.key(),
    api.activity.key(),
    api.digests.key(),
    api.sessions.key(),
    api.incidents.key(),
    api.duties.key(),
    api.prompts.key(),
    api.notifications.key(),
  ],
  notifications: [api.notifications.key()],
  channels: EVERYTHING,
  // Usage comes every few seconds, so it leaves alone what it cannot change.
  spend: [
    api.spend.key(),
    api.budgets.key(),
    api.prices.key(),
    api.bills.key(),
    api.tasks.get.key(),
    api.sessions.key(),
  ],
  runners: [api.runners.key(), api.pairings.key(), api.heartbeat.key(), api.duties.key()],
  me: EVERYTHING,
};

const REFETCH_GAP_MS = 150;

/** Fetches again what a topic made stale. News that comes meanwhile waits its turn, so a burst costs two fetches. */
export function createRefetcher(cache: QueryClient): (topic: Topic) => Promise<void> {
  const heard = new Set<Topic>();
  let busy = false;

  async function refetchHeard(): Promise<void> {
    const keys = [...heard].flatMap((topic) => STALE_AFTER[topic]);
    heard.clear();
    const predicate = (query: Query): boolean => keys.some((queryKey) => matchQuery({ queryKey }, query));
    // A first fetch is joined and not restarted, and it may have been answered before the change.
    const joinsFirstFetch = cache.isFetching({ predicate: (query) => predicate(query) && !query.state.data }) > 0;
    await cache.invalidateQueries({ predicate });
    if (joinsFirstFetch) await cache.invalidateQueries({ predicate });
  }

  return async (topic) => {
    heard.add(topic);
    if (busy) return;
    busy = true;
    while (heard.size > 0) {
      await refetchHeard();
      await new Promise((resolve) => setTimeout(resolve, REFETCH_GAP_MS));
    }
    busy = false;
  };
}
