/** Where a card stands with its contract, in one line. Only a proof that says so is green. */
import { type Chip, describeChecked, describeRed, describeStop, OUTCOME_WORDS } from '@steward/core';
import type { CardDetail } from '@steward/protocol';

export type Headline = { title: string; text: string; tone: Chip['tone'] };
type Loop = NonNullable<CardDetail['loop']>;

const NEEDS_A_PERSON = ['breaker', 'violation', 'refused', 'error'];

/** While it is, its proof is of an earlier stop. */
export const isUnderWay = ({ status }: CardDetail): boolean => ['queued', 'running', 'waiting'].includes(status);

function underWay({ pausedTree, rounds, status }: CardDetail, { contract, limits, last, iterations }: Loop): Headline {
  if (pausedTree) {
    const text = `The contract asks for a person’s decision: ${describeChecked(last)}.`;
    return { title: OUTCOME_WORDS.awaiting_ack, text, tone: 'needs_you' };
  }
  if (contract.gates.length === 0) {
    return { title: 'No gates', text: 'Its contract has none, so its work will be unverified.', tone: 'neutral' };
  }
  if (status !== 'queued' && rounds.at(-1)?.phase === 'verifying') {
    const text = 'The agent has handed in a commit. Steward checks it on a clean checkout, and publishes only that.';
    return { title: 'Verifying', text, tone: 'steward' };
  }
  const red = status === 'running' && last && describeRed(last);
  if (!red) {
    const text = 'When the agent finishes, Steward runs the gates on the commit that it hands in.';
    return { title: 'Not proven yet', text, tone: 'neutral' };
  }
  const text = `In iteration ${iterations} of ${limits.iterations}, ${red}. That has gone back to the agent.`;
  return { title: 'Repairing', text, tone: 'steward' };
}

/** Null while there is neither a contract nor any finished work. */
export function headlineOf(card: CardDetail): Headline | null {
  const { loop, proof, rounds, base, column } = card;
  if (loop && isUnderWay(card)) return underWay(card, loop);
  if (!proof || isUnderWay(card)) {
    const text = 'No gate has run on this commit, so you have only the agent’s word that it is done.';
    return rounds.some(({ candidate }) => candidate) ? { title: 'Unverified', text, tone: 'neutral' } : null;
  }
  const text = describeStop(proof);
  if (proof.outcome === 'proven') {
    const landed = rounds.at(-1)?.candidate?.publication === 'landed';
    return { title: landed ? `Proven, and landed on ${base?.branch ?? 'its base'}` : 'Proven', text, tone: 'proven' };
  }
  const isRed = column !== 'done' && NEEDS_A_PERSON.includes(proof.outcome);
  return { title: OUTCOME_WORDS[proof.outcome], text, tone: isRed ? 'needs_you' : 'neutral' };
}
