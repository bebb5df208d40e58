/** A person reads a card's permission prompt and answers it. The runner checks everything again, against the pane. */
import {
  CHOICES,
  type Choice,
  DOUBT_WORDS,
  hasRole,
  openPrompt,
  PROMPT_IS_GONE,
  PROMPT_STAYS_ON_HOST,
  whyNot,
} from '@steward/core';
import type { PromptView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterCard } from '../access/roles.ts';
import { type Card, loadCard } from '../cards/card.ts';
import type { Control } from '../control.ts';
import { settingsOf } from '../projects/settings.ts';
import { Refusal } from '../refusal.ts';

const NO_RUNNER = 'Its runner is not connected, so no answer can reach it. Start the runner, or use the terminal.';
const UNCONFIRMED = 'The prompt was still there after the answer. Steward sends no second key: use the terminal.';
const UNKNOWN_FATE = 'The runner did not say whether it sent the key. Nothing is retried: look at the card again.';

const OUTCOMES: Record<Choice, string> = {
  approve: 'Approved once.',
  deny: 'Denied. If the agent stops there, tell it on its card what to do instead.',
};

async function ships({ prisma }: Control, { project: { id } }: Card): Promise<boolean> {
  return settingsOf(await prisma.project.findUniqueOrThrow({ where: { id } })).shipContent;
}

export async function getPrompt(
  control: Control,
  caller: Caller,
  { id }: { id: string },
): Promise<{ prompt: PromptView | null }> {
  const { role } = await enterCard(control.prisma, caller, id, 'viewer');
  const card = await loadCard(control.prisma, id);
  if (card.incident?.kind !== 'permission_prompt') return { prompt: null };
  const shipped = await ships(control, card);
  const prompt = shipped ? openPrompt(card.incident) : null;
  if (!prompt || prompt.text === null) {
    return { prompt: { shipped, promptId: null, text: null, warnings: [], choices: [], answer: null } };
  }
  const { text, doubts, answer } = prompt;
  const isConnected = control.links.has(card.runner?.id ?? '');
  const warnings = [
    ...(answer ? [] : doubts.map((doubt) => DOUBT_WORDS[doubt])),
    ...(answer?.result === 'unconfirmed' ? [UNCONFIRMED] : []),
    ...(isConnected ? [] : [NO_RUNNER]),
  ];
  const choices = isConnected && hasRole(role, 'operator') ? CHOICES.filter((choice) => !whyNot(choice, prompt)) : [];
  return { prompt: { shipped, promptId: prompt.id, text, warnings, choices, answer } };
}

/** Activity hears of it from the runner's journal, so an answer is logged even when its reply is lost. */
export async function answerPrompt(
  control: Control,
  caller: Caller,
  { id, promptId, choice }: { id: string; promptId: string; choice: Choice },
): Promise<{ confirmed: boolean; text: string }> {
  await enterCard(control.prisma, caller, id, 'operator');
  const card = await loadCard(control.prisma, id);
  if (!(await ships(control, card))) throw new Refusal('CONFLICT', PROMPT_STAYS_ON_HOST);
  const prompt = openPrompt(card.incident);
  const why = prompt?.id === promptId ? whyNot(choice, prompt) : PROMPT_IS_GONE;
  if (why) throw new Refusal('CONFLICT', why);
  const link = control.links.get(card.runner?.id ?? '');
  if (!link) throw new Refusal('SERVICE_UNAVAILABLE', NO_RUNNER);

  const request = { ask: 'answer_prompt', taskId: id, promptId, choice, by: caller.name } as const;
  const { refusal, confirmed } = await link
    .ask(request, async (reply) => reply)
    .catch((error: unknown) => {
      const isLost = error instanceof Refusal && error.code === 'SERVICE_UNAVAILABLE';
      throw isLost ? new Refusal('SERVICE_UNAVAILABLE', UNKNOWN_FATE) : error;
    });
  if (refusal) throw new Refusal('CONFLICT', refusal);
  return { confirmed, text: confirmed ? OUTCOMES[choice] : UNCONFIRMED };
}
