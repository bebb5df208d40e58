import type { DemoView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { api } from '../../api/client.ts';

/** It cannot change while the server runs, so it is asked once. */
export const useDemo = (): DemoView | undefined => useQuery(api.demo.get.queryOptions({ staleTime: 'static' })).data;
