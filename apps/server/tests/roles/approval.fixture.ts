import { OPERATORS, VIEWERS } from './outcomes.fixture.ts';

export const approvalRoles = ({ draft }) => ({
  'prompts.get': [VIEWERS, draft],
  'prompts.answer': [OPERATORS, async () => ({ ...(await draft()), promptId: 'gone', choice: 'approve' })],
});
