import { NO_MEMBER } from './outcomes.fixture.ts';

export const billRoles = {
  'bills.get': [NO_MEMBER, () => ({})],
  'bills.check': [NO_MEMBER, () => ({})],
  'bills.setKey': [NO_MEMBER, () => ({ vendor: 'openai', key: 'sk-admin-made-up' })],
  'bills.removeKey': [NO_MEMBER, () => ({ vendor: 'openai' })],
};
