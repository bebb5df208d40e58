/** A permission prompt in a message: the request, and the answers that what the message shows is enough for. */
import { CHOICES, type Choice, DOUBT_WORDS, openPrompt, whyNot } from '@steward/core';
import { promptKey } from './concerns.ts';
import type { Story } from './story.ts';
import { incidentIn } from './wording.ts';

/** With its markup escaped, this much fits the one Telegram message that has the buttons. */
const SHOWN_CHARS = 3500;
const START_CHARS = 600;
const ESCAPE_CHARS = '&amp;'.length;

export const TOO_LONG = 'This request is too long to show whole here. Follow the link to read it and approve it.';

export type Asked = { cardId: string; promptId: string; request: string; warnings: string[]; choices: Choice[] };

const fits = (text: string): boolean => text.replace(/[&<>]/g, '.'.repeat(ESCAPE_CHARS)).length <= SHOWN_CHARS;

/** Null unless the story is of one prompt, which is still the open one, and whose request may be shown. */
export function askedIn({ foremost, sessions, settings }: Story): Asked | null {
  const { cardId, key, projectId, settled } = foremost;
  const prompt = openPrompt(incidentIn(foremost));
  if (settled || sessions > 1 || !cardId || !settings.get(projectId)?.shipContent) return null;
  if (!prompt || prompt.text === null || key !== promptKey(prompt.id)) return null;
  const { id: promptId, text, doubts, answer } = prompt;
  const isWhole = fits(text);
  const warnings = doubts.map((doubt) => DOUBT_WORDS[doubt]);
  if (!isWhole && warnings.length === 0) warnings.push(TOO_LONG);
  return {
    ...{ cardId, promptId },
    request: isWhole ? text : `${[...text].slice(0, START_CHARS).join('')}\n…`,
    warnings: answer ? [] : warnings,
    choices: CHOICES.filter((choice) => !whyNot(choice, prompt) && (isWhole || choice === 'deny')),
  };
}
