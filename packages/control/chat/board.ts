import { MINI_APP_PATH } from '@steward/protocol';
import { Refusal } from '../refusal.ts';
import type { Answerer } from './asking.ts';

export const canOpenBoard = ({ origin }: { origin: string }): boolean => origin.startsWith('https://');

export const answerBoard: Answerer = async ({ control, inGroup }) => {
  if (!canOpenBoard(control)) {
    throw new Refusal(
      'CONFLICT',
      `Telegram opens only https pages, and Steward is at ${control.origin}. Its owner can set STEWARD_PUBLIC_URL to an https address. /tasks lists the cards meanwhile.`,
    );
  }
  if (inGroup)
    throw new Refusal('BAD_REQUEST', 'Telegram opens the board only from your private chat. Send /board there.');
  return [[{ text: 'Your board, to read here in Telegram.', app: control.origin + MINI_APP_PATH }]];
};
