/** /model, /model_family, /clear and /cancel. Each changes one conversation, and answers in one line. */
import { AGENT_NAMES, AGENT_WORDS, type AgentName, type commandIn, modelFor, PROFILES } from '@steward/core';
import { agentName, model as modelName } from '@steward/protocol';
import type { Conversation } from './store.ts';

type Obeyed = { fields: Partial<Conversation>; line: string };

const RESET = 'default';

function cancelled({ turn }: Conversation): Partial<Conversation> {
  return { waiting: [], turn: turn && { ...turn, ended: turn.ended ?? { as: 'cancelled', text: '' } } };
}

function chooseModel({ model }: Conversation, argument: string): Obeyed {
  const how = `Choose with /model and one of ${PROFILES.join(', ')}, a model’s name, or ${RESET}.`;
  if (!argument) return { fields: {}, line: `This conversation uses ${model ?? 'its agent’s own model'}. ${how}` };
  if (argument === RESET)
    return { fields: { model: null }, line: 'This conversation uses its agent’s own model again.' };
  if (!modelName.safeParse(argument).success) return { fields: {}, line: `That is not a model’s name. ${how}` };
  return { fields: { model: argument }, line: `This conversation uses ${argument} from its next turn.` };
}

function chooseFamily({ agent, model }: Conversation, argument: string, usual: AgentName): Obeyed {
  const how = `Choose with /model_family and one of ${AGENT_NAMES.join(', ')} or ${RESET}.`;
  if (!argument) return { fields: {}, line: `This conversation uses ${AGENT_WORDS[agent ?? usual]}. ${how}` };
  const chosen = argument === RESET ? null : agentName.safeParse(argument.toLowerCase()).data;
  if (chosen === undefined) return { fields: {}, line: `There is no such family. ${how}` };
  const [before, after] = [agent ?? usual, chosen ?? usual];
  const apart = before === after ? '' : `, which does not know what was said to ${AGENT_WORDS[before]}`;
  return {
    fields: { agent: chosen, model: modelFor(after, before, model) },
    line: `From its next turn this conversation uses ${AGENT_WORDS[after]}${apart}.`,
  };
}

export function obey(
  conversation: Conversation,
  { name, argument }: NonNullable<ReturnType<typeof commandIn>>,
  usual: AgentName,
): Obeyed {
  const isBusy = conversation.waiting.length > 0 || conversation.turn?.ended === null;
  switch (name) {
    case 'model':
      return chooseModel(conversation, argument);
    case 'model_family':
      return chooseFamily(conversation, argument, usual);
    case 'clear':
      return {
        fields: { ...cancelled(conversation), sessions: {} },
        line: 'Cleared. The next message starts afresh, from the world alone.',
      };
    case 'cancel':
      return {
        fields: cancelled(conversation),
        line: isBusy
          ? 'Cancelled, and its edits are dropped. Tasks that it filed go on.'
          : 'Nothing is running in this conversation.',
      };
  }
}
