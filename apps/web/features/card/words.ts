import type { Column, Verb } from '@steward/core';

export const COLUMN_WORDS: Record<Column, string> = {
  backlog: 'Backlog',
  working: 'Working',
  needs_you: 'Needs you',
  review: 'Review',
  done: 'Done',
};

export const VERB_WORDS: Record<Verb, string> = {
  run: 'Run',
  edit: 'Edit',
  answer: 'Answer',
  feedback: 'Feedback',
  retry: 'Retry',
  stop: 'Stop',
  done: 'Mark done',
  cancel: 'Cancel',
  delete: 'Delete',
  continue: 'Continue',
  note: 'Note',
  confirm: 'Confirm',
  reject: 'Reject',
  open_pull_request: 'Open pull request',
  approve: 'Approve',
  grant: 'Grant more',
};
