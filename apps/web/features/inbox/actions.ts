/** What can be done with an item of the inbox, by which key, and what is asked first. */
import type { CardView, InboxItem } from '@steward/protocol';

type Action = {
  key: string;
  label: string;
  /** What the item shows while the request is out, and what is said of it afterwards. */
  doing: string;
  did: string;
  primary?: boolean;
};

export const ACTIONS = {
  continue: { key: 'g', label: 'Continue', doing: 'Continuing', did: 'Continued', primary: true },
  confirm: { key: 'y', label: 'Confirm', doing: 'Confirming', did: 'Confirmed', primary: true },
  approve: { key: 'p', label: 'Approve', doing: 'Approving', did: 'Approved', primary: true },
  grant: { key: 'm', label: 'Grant more', doing: 'Granting', did: 'Granted more to', primary: true },
  adopt: { key: 't', label: 'Adopt', doing: 'Adopting', did: 'Adopted' },
  retry: { key: 'r', label: 'Retry', doing: 'Retrying', did: 'Retried' },
  done: { key: 'd', label: 'Mark done', doing: 'Marking done', did: 'Marked done' },
  reject: { key: 'n', label: 'Reject', doing: 'Rejecting', did: 'Rejected' },
  stop: { key: 's', label: 'Stop', doing: 'Stopping', did: 'Stopped' },
  cancel: { key: 'e', label: 'Cancel', doing: 'Cancelling', did: 'Cancelled' },
} satisfies Record<string, Action>;
export type ActionName = keyof typeof ACTIONS;

export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

export function applies(name: ActionName, item: InboxItem): boolean {
  if (name === 'adopt') return item.type === 'session' && item.session.adoptable;
  if (item.type !== 'card' || item.card.pending || !item.card.verbs.includes(name)) return false;
  // The card's sheet has these at other times too. Here they would only crowd out the answer.
  if (name === 'done') return item.card.status === 'review';
  return name !== 'cancel' || item.card.status === 'blocked';
}

const CONSEQUENCES: Partial<Record<string, string>> = {
  stop: 'The round ends, and its work is kept. A session that was started by hand is only released.',
  done: 'A card that is done cannot be run again.',
  reject: 'A rejected card cannot be run.',
  cancel: 'A cancelled card cannot be run again. Work that exists nowhere else stays in its worktree.',
  delete: 'The draft and its brief are gone for good.',
};

/** What cannot be undone, if anything: the person is then asked first. */
export function consequenceOf(verb: string, cards: Pick<CardView, 'status' | 'pausedTree'>[]): string | undefined {
  const trees = cards.flatMap(({ pausedTree }) => pausedTree?.slice(0, 7) ?? []);
  if (verb === 'approve') {
    return `This holds only for tree ${trees[0]}. Work that has passed its gates is then published.`;
  }
  if (verb === 'reject' && trees.length === cards.length) {
    return 'Its round ends, and nothing is published. The work is kept, and you can send feedback or retry.';
  }
  const endsRound = verb === 'retry' && cards.some(({ status }) => status === 'running');
  return endsRound ? 'The stuck round is ended, and another starts.' : CONSEQUENCES[verb];
}

export function nameOf(item: InboxItem): string {
  switch (item.type) {
    case 'card':
      return `#${item.card.number} ${item.card.title}`;
    case 'session':
      return item.session.name;
    case 'hindrance':
      return `Cards cannot start in ${item.project.name}`;
    case 'duty':
      return item.incident.subject;
    case 'runner':
      return `Runner ${item.incident.subject}`;
    case 'budget':
      return `${item.incident.reason === 'unpriced' ? 'Unpriced usage' : 'No new work starts'} in ${item.project.name}`;
  }
}

/** The card, and for Approve and Reject the tree that it showed, so that neither can reach later work. */
export const targetOf = (verb: string, { id, pausedTree }: CardView): { id: string; tree?: string } =>
  pausedTree && (verb === 'approve' || verb === 'reject') ? { id, tree: pausedTree } : { id };
