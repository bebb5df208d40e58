import { OPERATORS } from './outcomes.fixture.ts';

export const githubRoles = (_steward, { here, draft }) => ({
  'issues.find': [OPERATORS, () => ({ ...here(), issue: '12' })],
  'issues.link': [OPERATORS, async () => ({ ...(await draft()), issue: 12 })],
  'issues.unlink': [OPERATORS, draft],
  'pullRequests.open': [OPERATORS, draft],
  'pullRequests.sendBack': [OPERATORS, draft],
});
