import type { RunnerView } from '@steward/protocol';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { api } from '../../api/client.ts';

/** Every runner's vitals make this stale, so a page asks for it only while it has a use for it. */
export const useRunners = (enabled = true): UseQueryResult<RunnerView[]> =>
  useQuery(api.runners.list.queryOptions({ enabled }));

export const ADD_RUNNER_PATH = '/runners?add=1';

export const newProjectPath = (runner: { id: string }): string => `/projects/new?runner=${runner.id}`;
