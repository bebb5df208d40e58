/** `/task VERB CARD …`. Each verb goes through the function that the web app uses, with its role check. */
import {
  AGENT_WORDS,
  type CardFields,
  describeSpend,
  describeStop,
  describeTrouble,
  LIMITS,
  pullRequestChips,
} from '@steward/core';
import { type CardDetail, cardFields, filledText } from '@steward/protocol';
import { editCard } from '../cards/cards.ts';
import { getCard } from '../cards/views.ts';
import { commandCard, type Wish } from '../commands/orders.ts';
import type { Line } from '../notify/message.ts';
import { Refusal } from '../refusal.ts';
import { type Answerer, type Asking, firstWord, orRefusal, parsed } from './asking.ts';
import { cardNamed, linkToCard, type NamedCard } from './cards.ts';

const CANCELLED_AT_ONCE = 20;
const SHOWN_CHARS = 1500;
const INHERIT = ['inherit', 'default'];

const message = filledText(LIMITS.messageChars);
const noteIn = (text: string): string | undefined => (text ? parsed('note', message, text) : undefined);

function outcome(asking: Asking, card: CardDetail, done: string): Line[] {
  const state = card.pending ? 'waiting for its runner, which has yet to take it' : done;
  return [[linkToCard(asking, card), ` · ${state}`]];
}

async function order(asking: Asking, { id }: NamedCard, wish: Wish, done: string): Promise<Line[]> {
  return outcome(asking, await commandCard(asking.control, asking.caller, { ...wish, id }), done);
}

async function edit(asking: Asking, { id }: NamedCard, fields: Partial<CardFields>, done: string): Promise<Line[]> {
  const card = await editCard(asking.control, asking.caller, { ...fields, id });
  const waitsForARound = fields.priority === undefined && ['running', 'waiting'].includes(card.status);
  return outcome(asking, card, waitsForARound ? `${done}, from its next round` : done);
}

function paragraph(heading: string, text: string | undefined): Line[] {
  const characters = [...(text?.trim() ?? '')];
  if (characters.length === 0) return [];
  const shown = characters.slice(0, SHOWN_CHARS).join('') + (characters.length > SHOWN_CHARS ? '…' : '');
  return [[], [{ text: heading, strong: true }], ...shown.split('\n').map((line) => [line])];
}

function forgeLines({ issue, pullRequest }: CardDetail): Line[] {
  const lines: Line[] = issue ? [[{ text: `Issue #${issue.number}`, href: issue.url }]] : [];
  if (!pullRequest) return lines;
  const chips = pullRequestChips(pullRequest).map(({ text }) => ` · ${text}`);
  return [...lines, [{ text: `Pull request #${pullRequest.number}`, href: pullRequest.url }, ...chips]];
}

async function show(asking: Asking, { id }: NamedCard): Promise<Line[]> {
  const card = await getCard(asking.control, asking.caller, { id });
  const round = card.rounds.at(-1);
  const incident = card.incidents.find(({ status }) => status !== 'resolved');
  const agent = card.agent && AGENT_WORDS[card.agent];
  const facts = [card.chip?.text ?? 'Draft', round && `round ${round.number}`, `priority ${card.priority}`];
  return [
    [linkToCard(asking, card)],
    [[...facts, agent, card.model, card.runner && `on ${card.runner.name}`].filter(Boolean).join(' · ')],
    ...forgeLines(card),
    ...(card.spend.totalTokens > 0 ? [[describeSpend(card.spend)]] : []),
    ...(card.need ? paragraph('Needs you', card.need.text) : paragraph('Stuck', incident && describeTrouble(incident))),
    ...paragraph('Proof', card.proof && round?.endedAt && !card.need ? describeStop(card.proof) : undefined),
    ...paragraph('Summary', round?.candidate?.summary),
    ...paragraph('Brief', card.brief),
    ...paragraph('Notes', card.notes.map(({ by, text }) => `${by}: ${text}`).join('\n')),
  ];
}

function setModel(asking: Asking, card: NamedCard, text: string): Promise<Line[]> {
  const model = INHERIT.includes(text.toLowerCase()) ? null : parsed('model', cardFields.shape.model, text);
  return edit(asking, card, { model }, model ? `model ${model}` : 'the project’s model');
}

/** A model belongs to its family, so another family clears it. */
async function setFamily(asking: Asking, card: NamedCard, text: string): Promise<Line[]> {
  const word = text.toLowerCase();
  const agent = INHERIT.includes(word) ? null : parsed('model family', cardFields.shape.agent, word);
  const before = await getCard(asking.control, asking.caller, card);
  const fields = before.agent === agent ? { agent } : { agent, model: null };
  return edit(asking, card, fields, agent ? AGENT_WORDS[agent] : 'the project’s agent');
}

function setPriority(asking: Asking, card: NamedCard, text: string): Promise<Line[]> {
  const priority = parsed('priority', cardFields.shape.priority, /^[+-]?\d+$/.test(text) ? Number(text) : text);
  return edit(asking, card, { priority }, `priority ${priority}`);
}

/** The note begins at the first word that names no card, or after `--` or a line break. Nothing is done on a bad name. */
async function cancel(asking: Asking, first: NamedCard, text: string): Promise<Line[]> {
  const cards = new Map([[first.id, first]]);
  let rest = text;
  while (!/^[ \t]*(\n|$)/.test(rest)) {
    const [typed = '', word = ''] = /^\s*(\S+?),?(?=\s|$)/.exec(rest) ?? [];
    const card = await cardNamed(asking, word);
    if (!card) break;
    rest = rest.slice(typed.length);
    if (cards.set(card.id, card).size > CANCELLED_AT_ONCE) {
      throw new Refusal('BAD_REQUEST', `That names more than ${CANCELLED_AT_ONCE} cards. Cancel fewer at a time.`);
    }
  }
  // Phones turn two hyphens into a dash.
  const wish = { verb: 'cancel', note: noteIn(rest.replace(/^\s*(--|—)(?=\s|$)/, '').trim()) } as const;
  const each = (card: NamedCard): Promise<Line[]> =>
    orRefusal(order(asking, card, wish, 'cancelled'), linkToCard(asking, card), ' · ');
  return (await Promise.all([...cards.values()].map(each))).flat();
}

type TaskVerb = { takes: string; run(asking: Asking, card: NamedCard, rest: string): Promise<Line[]> };

const saying = (verb: 'answer' | 'note', done: string): TaskVerb => ({
  takes: 'CARD TEXT',
  run: (asking, card, text) => order(asking, card, { verb, text: parsed(verb, message, text.trim()) }, done),
});

const noting = (verb: 'retry' | 'reject' | 'grant', done: string): TaskVerb => ({
  takes: 'CARD [NOTE]',
  run: (asking, card, text) => order(asking, card, { verb, note: noteIn(text.trim()) }, done),
});

const VERBS = new Map<string, TaskVerb>([
  ['show', { takes: 'CARD', run: show }],
  ['answer', saying('answer', 'answered')],
  ['note', saying('note', 'the agent will hear your note at its next safe moment')],
  ['retry', noting('retry', 'queued to retry')],
  ['cancel', { takes: 'CARD… [NOTE]', run: cancel }],
  ['confirm', { takes: 'CARD', run: (asking, card) => order(asking, card, { verb: 'confirm' }, 'confirmed') }],
  ['reject', noting('reject', 'rejected')],
  ['grant', noting('grant', 'granted more, and queued to run')],
  ['priority', { takes: 'CARD NUMBER', run: (asking, card, text) => setPriority(asking, card, text.trim()) }],
  ['model', { takes: 'CARD NAME|inherit', run: (asking, card, text) => setModel(asking, card, text.trim()) }],
  [
    'model_family',
    { takes: 'CARD claude|codex|glm|inherit', run: (asking, card, text) => setFamily(asking, card, text.trim()) },
  ],
]);

export const TASK_HELP: Line[] = [
  ...[...VERBS].map(([name, { takes }]) => [`/task ${name} ${takes}`]),
  ['CARD is 12, shop#12 or an id.'],
];

export const answerTask: Answerer = async (asking, text) => {
  const [name, afterVerb] = firstWord(text);
  const verb = VERBS.get(name.toLowerCase());
  if (!verb) return TASK_HELP;
  const [typed = '', word = ''] = /^(\S+?),?(?=\s|$)/.exec(afterVerb) ?? [];
  const rest = afterVerb.slice(typed.length);
  const lacksText = /^CARD [^[]/.test(verb.takes) && !rest.trim();
  if (!word || lacksText) return [[`Write it as /task ${name.toLowerCase()} ${verb.takes}`]];
  const card = await cardNamed(asking, word);
  if (!card) throw new Refusal('NOT_FOUND', 'There is no such card here. Name it by its number, as /tasks shows it.');
  return verb.run(asking, card, rest);
};
