/** A round's permission prompt as a person is shown it, and which answers they may give. */
import type { Incident } from './incident.ts';
import type { Instant } from './time.ts';

export const CHOICES = ['approve', 'deny'] as const;
export type Choice = (typeof CHOICES)[number];

/** Why what a person is shown may not be all that they would approve. */
export const DOUBTS = ['unrecognised', 'cut', 'masked', 'misleading'] as const;
export type Doubt = (typeof DOUBTS)[number];

/** `attempted` is recorded before the key. `unconfirmed`: the prompt was still there after it. */
export const ANSWER_RESULTS = ['attempted', 'taken', 'unconfirmed'] as const;
export type PromptAnswer = { choice: Choice; by: string; at: Instant; result: (typeof ANSWER_RESULTS)[number] };

export const REQUEST_CHARS = 20_000;

export type Prompt = {
  /** Names this one showing of it, and no other, even of the same request. */
  id: string;
  /** A hash of the pane's process, the conversation's place and the request as it stood on screen. */
  digest: string;
  /** Session content: the request, redacted. Null once the project has stopped shipping it. */
  text: string | null;
  doubts: Doubt[];
  answer: PromptAnswer | null;
};

export const CHOICE_DONE: Record<Choice, string> = { approve: 'approved', deny: 'denied' };

export const DOUBT_WORDS: Record<Doubt, string> = {
  unrecognised: 'Steward does not know this kind of prompt, so it can be answered only in the terminal.',
  cut: 'The agent’s screen does not show all of this request, or may not, so it can be approved only in the terminal.',
  masked: 'Part of this request looks like a secret and is masked, so it can be approved only in the terminal.',
  misleading:
    'This request holds hidden, look-alike or right-to-left characters that could be misread, so it can be approved only in the terminal.',
};

export const PROMPT_IS_GONE = 'That prompt is no longer on the screen, so nothing was sent. Look at the card again.';
export const PROMPT_STAYS_ON_HOST =
  'This project does not ship session content, so its prompts can be answered only in the terminal.';

/** The prompt that an incident waits on now. One that it has moved on from stays in it, for the record. */
export function openPrompt(incident: Incident | null): Prompt | null {
  if (incident?.kind !== 'permission_prompt' || incident.status !== 'escalated') return null;
  return (incident.escalatedAt ?? 0) >= incident.since ? (incident.prompt ?? null) : null;
}

/** Null when it may be given. Approve needs a request that was shown whole, and Deny only a known prompt. */
export function whyNot(choice: Choice, { text, doubts, answer }: Prompt): string | null {
  if (answer) return `${answer.by} has already ${CHOICE_DONE[answer.choice]} it, so nothing more was sent.`;
  if (text === null) return PROMPT_STAYS_ON_HOST;
  const doubt = doubts.find((one) => choice === 'approve' || one === 'unrecognised');
  return doubt ? DOUBT_WORDS[doubt] : null;
}

/** The Deny that has left a session at rest. Both CLIs end the turn on it, and wait to be told what to do instead. */
export function denialIn({ reason, prompt }: Pick<Incident, 'reason' | 'prompt'>): PromptAnswer | null {
  return reason === 'interrupted' && prompt?.answer?.choice === 'deny' ? prompt.answer : null;
}

/** What is left for a person, where a prompt's record says more than the incident's reason does. */
export function describePrompt(incident: Pick<Incident, 'reason' | 'prompt'>): string | null {
  const { reason, prompt } = incident;
  const denial = denialIn(incident);
  if (denial) return `${denial.by} denied its request; say what to do instead, or continue it`;
  if (reason !== 'permission_prompt' || !prompt) return null;
  if (prompt.answer) return `${prompt.answer.by} ${CHOICE_DONE[prompt.answer.choice]} it`;
  if (whyNot('deny', prompt)) return null;
  return whyNot('approve', prompt) ? 'deny it, or approve it in the terminal' : 'approve or deny it';
}
