import { boardPath } from '@steward/core';

export const PARTS = ['Steward', 'Agent', 'Budget', 'Members', 'Channels'] as const;

export const settingsPath = (project: { name: string }, part: (typeof PARTS)[number]): string =>
  `${boardPath(project)}/settings/${part.toLowerCase()}`;
