import { ANYONE, NO_MEMBER } from './outcomes.fixture.ts';

export const demoRoles = { 'demo.get': [ANYONE], 'demo.start': [NO_MEMBER], 'demo.end': [NO_MEMBER] };
