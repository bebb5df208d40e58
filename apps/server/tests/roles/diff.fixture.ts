import { OPERATORS, VIEWERS } from './outcomes.fixture.ts';

export const diffRoles = (_steward, { draft }) => ({
  'diffs.get': [VIEWERS, draft],
  'diffs.review': [OPERATORS, async () => ({ ...(await draft()), round: 1, remark: 'Darker.', comments: [] })],
});
