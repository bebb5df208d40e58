import { holdsAPlace, nextToStart, startRound } from '@steward/core';
import type { Parts } from '../parts.ts';

/** Starts queued tasks while there are places. A hindered checkout's tasks stay queued, and hold up no others. */
export async function startQueued({ tasks, incidents, config, checkouts, settings }: Parts): Promise<void> {
  const all = tasks.all();
  const freePlaces = config.roundsAtOnce - all.filter((task) => holdsAPlace(task, incidents.live(task.id))).length;
  const queued = all.filter(({ next, projectId }) => next && !checkouts.isHindered(projectId));
  for (const { id, projectId } of nextToStart(queued, freePlaces)) {
    if (config.checkoutOf(projectId) && (await checkouts.refresh(projectId)).hindrance) continue;
    await tasks.update(id, (task) => startRound(task, settings.of(projectId), Date.now()));
  }
}
