/**
 * A runner that was cut off reports all that happened, in order and in batches. Only it can see the end of that, so it
 * marks the entries whose news a later one has overtaken. They go into Activity, and notify nobody.
 */
import type { JournalEntry, RunnerEvent } from '@steward/protocol';

/** What the event may tell a person of, and whether it replaces all earlier news of that. */
function newsIn(event: RunnerEvent): { about: string; replaces: boolean } | null {
  switch (event.type) {
    case 'task':
      return { about: `task ${event.task.id}`, replaces: true };
    case 'checkout':
      return { about: `checkout ${event.checkout.projectId}`, replaces: true };
    case 'incident':
      return { about: `incident ${event.incident.id}`, replaces: ['escalated', 'resolved'].includes(event.change) };
    default:
      return null;
  }
}

/** The numbers of the overtaken entries. */
export function outdatedIn(backlog: JournalEntry[]): Set<number> {
  const [replaced, outdated] = [new Set<string>(), new Set<number>()];
  for (const { seq, event } of backlog.toReversed()) {
    const news = newsIn(event);
    if (news && replaced.has(news.about)) outdated.add(seq);
    if (news?.replaces) replaced.add(news.about);
  }
  return outdated;
}
