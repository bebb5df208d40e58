/** Where things are in the web app, for its own links and for those in messages. */
export const boardPath = (project: { name: string }): string => `/p/${encodeURIComponent(project.name)}`;

export const cardPath = (project: { name: string }, cardId: string): string => `${boardPath(project)}?card=${cardId}`;

export const fleetPath = (sessionId: string | null = null): string =>
  sessionId ? `/fleet?session=${sessionId}` : '/fleet';

export const runnersPath = (runnerId: string | null = null): string =>
  runnerId ? `/runners?runner=${encodeURIComponent(runnerId)}` : '/runners';

/** `duty` is its id, or `KIND:NAME`. */
export const standingPath = (project: { name: string }, duty: string | null = null): string =>
  `${boardPath(project)}/standing${duty ? `?duty=${encodeURIComponent(duty)}` : ''}`;
