import { ANYONE, NO_MEMBER, SIGNED_IN } from './outcomes.fixture.ts';

export function runnerRoles(steward, { here }) {
  const local = () => ({ runner: 'local' });
  return {
    'runners.list': [SIGNED_IN],
    'runners.pair': [ANYONE, async () => ({ code: (await steward.owner.pairings.create({})).code, name: 'guest' })],
    'runners.set': [NO_MEMBER, () => ({ ...local(), laptop: true })],
    'runners.drain': [NO_MEMBER, local],
    'runners.undrain': [NO_MEMBER, local],
    'runners.upgrade': [NO_MEMBER, local],
    'runners.revoke': [NO_MEMBER, local],
    'runners.remove': [NO_MEMBER, local],
    'runners.removeCheckout': [NO_MEMBER, () => ({ ...here(), ...local() })],
    'pairings.create': [NO_MEMBER, () => ({})],
    'pairings.get': [NO_MEMBER, () => steward.owner.pairings.create({})],
  };
}
