import type { InboxItem, InboxView } from '@steward/protocol';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { api } from '../../api/client.ts';

export const INBOX_PATH = '/needs-you';

export const useInbox = (): UseQueryResult<InboxView> => useQuery(api.inbox.queryOptions());

/** Every count of what needs a person is the length of this list. */
export const useNeeds = (): InboxItem[] => useInbox().data?.needsYou ?? [];
