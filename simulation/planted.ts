/** Bugs that the simulation must catch. Each is planted in a bundle of its own, and never in the source. */
import type { Edit } from './bundle.ts';

/** `caught` is what the simulation must say. `seed` is where the search starts, which only saves time. */
type Bug = Edit & { caught: RegExp; seed: number };

export const BUGS: Record<string, Bug> = {
  'enter-unseen': {
    file: 'runner/rounds/keys.ts',
    from: '!session.observer.agent.holdsOnly(after.capture, line)',
    to: 'false',
    caught: /^Promise 1: Enter/,
    seed: 39,
  },
  'never-synced': {
    file: 'runner/journal/journal.ts',
    from: 'fdatasyncSync(file);',
    to: '',
    caught: /^Promise 3: .* not on disk/,
    seed: 1,
  },
  'limits-refilled': {
    file: 'runner/journal/state.ts',
    from: ' && incident.actions.length === 0',
    to: '',
    caught: /^Promise 3: a third/,
    seed: 48,
  },
  'esc-ignored': {
    file: 'packages/core/watch.ts',
    from: "if (interrupted) return escalate(trouble, 'interrupted');",
    to: '',
    caught: /^Promise 4/,
    seed: 3,
  },
  'reported-before-settings': {
    file: 'runner/link/link.ts',
    from: ' || !this.hasFreshSettings',
    to: '',
    caught: /^Promise 5/,
    seed: 36,
  },
  'marked-before-sending': {
    file: 'packages/control/notify/outbox/attempt.ts',
    from: '{ concernIds: showing.concernIds }',
    to: '{ concernIds: showing.concernIds, pending: false }',
    caught: /^Promise 6: a notification never reached/,
    seed: 25,
  },
  'ending-taken-for-telling': {
    file: 'packages/control/notify/outbox/record.ts',
    from: 'folded.length > 0 ? {}',
    to: 'folded.length > 1 ? {}',
    caught: /^Promise 6: what needs a person was only ever told as over/,
    seed: 352,
  },
  'repeats-applied': {
    file: 'packages/control/link/ingest.ts',
    from: 'entry.seq !== (reached ?? batch.applied ?? 0) + 1',
    to: 'entry.seq > (reached ?? batch.applied ?? 0) + 1',
    caught: /not applied once|lost an entry/,
    seed: 8,
  },
  'stale-reading': {
    file: 'runner/watch/observer.ts',
    from: 'this.readAt <= now && ',
    to: '',
    caught: /^Promise 6: a screen that needs a person/,
    seed: 5,
  },
  'change-unreported': {
    file: 'runner/tasks/store.ts',
    from: 'this.unreported.add(task.id);',
    to: '',
    caught: /^A card is behind/,
    seed: 4,
  },
};
