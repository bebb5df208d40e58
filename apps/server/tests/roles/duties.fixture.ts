import { OPERATORS, SIGNED_IN } from './outcomes.fixture.ts';

export const dutyRoles = ({ here }) => ({
  'duties.list': [SIGNED_IN, () => ({})],
  'duties.run': [OPERATORS, () => ({ ...here(), name: 'site' })],
  'duties.retarget': [OPERATORS, () => ({ ...here(), name: 'production', ref: 'v1' })],
});
