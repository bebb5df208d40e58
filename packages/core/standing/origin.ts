export const ORIGIN_KINDS = ['probe', 'procedure', 'rhythm', 'target', 'world', 'review', 'conversation'] as const;

/** What filed a task, when no person did: the kind of thing, and its name. */
export type Origin = { kind: (typeof ORIGIN_KINDS)[number]; name: string };

/** "probe site". A conversation's name is only its id. */
export function describeOrigin({ kind, name }: Origin): string {
  if (kind === 'conversation') return 'a conversation';
  return kind === 'world' ? 'the world' : `${kind} ${name}`;
}
