import { ROLES, type Role } from '@steward/core';

export const ROLE_WORDS: Record<Role, { name: string; one: string; may: string }> = {
  viewer: { name: 'Viewer', one: 'a viewer', may: 'reads everything and changes nothing' },
  operator: { name: 'Operator', one: 'an operator', may: 'writes, runs and answers cards' },
  administrator: {
    name: 'Administrator',
    one: 'an administrator',
    may: 'runs cards, and changes settings and members',
  },
};

export const ROLE_OPTIONS = ROLES.map((role) => [role, ROLE_WORDS[role].name] as const);
