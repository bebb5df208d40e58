import { targetOf } from '../runner.fixture.ts';
import { OPERATORS, SIGNED_IN } from './outcomes.fixture.ts';

export function dutyRoles(steward, { here }) {
  const target = async () => ({
    ...here(),
    name: (await steward.runner.duty(targetOf(steward.project, 'production'))).name,
  });
  return {
    'duties.list': [SIGNED_IN, () => ({})],
    'duties.run': [OPERATORS, target],
    'duties.retarget': [OPERATORS, async () => ({ ...(await target()), ref: 'v1' })],
  };
}
