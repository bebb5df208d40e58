import { ORPCError } from '@orpc/client';

/** The HTTP status of a failed request, or null when no answer came. */
export const statusOf = (error: unknown): number | null => (error instanceof ORPCError ? error.status : null);

/** Whether the server understood and said no, so that asking again would change nothing. */
export const isRefusal = (error: unknown): boolean => (statusOf(error) ?? 500) < 500;

export const messageOf = (error: unknown): string =>
  error instanceof ORPCError ? error.message : 'Steward cannot be reached. Check that it is running, then try again.';
