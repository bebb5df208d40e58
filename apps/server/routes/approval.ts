import * as features from '@steward/control';
import { returning, signedIn } from './binding.ts';

const { prompts } = signedIn;

export const approvalHandlers = {
  prompts: {
    get: prompts.get.handler(returning(features.getPrompt)),
    answer: prompts.answer.handler(returning(features.answerPrompt)),
  },
};
