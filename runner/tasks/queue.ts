import { type AgentName, holdsAPlace, isCardsReview, nextToStart, startRound, type Task } from '@steward/core';
import type { Parts } from '../parts.ts';
import { chooseFor, loggedOutFor } from '../providers/choosing.ts';

/** Starts queued tasks while there are places. A task that is hindered, or whose account is held, holds up no other. */
export async function startQueued(parts: Parts): Promise<void> {
  const { tasks, incidents, accounts, budgets, config, checkouts, settings } = parts;
  accounts.refresh();
  // Publication goes on through a pause and a drain, and a card's review is a part of it.
  const isHalted = (task: Task): boolean =>
    Boolean(
      isCardsReview(task) ? budgets.spentIn(task.projectId) : settings.draining || budgets.haltOf(task.projectId),
    );
  const choiceFor = (task: Task, passedOver?: AgentName[]): ReturnType<typeof chooseFor> =>
    isHalted(task) ? null : chooseFor(parts, task, passedOver);
  const all = tasks.all();
  const queued = all.filter((task) => task.next && choiceFor(task));
  if (queued.length === 0) return;

  const freePlaces = config.roundsAtOnce - all.filter((task) => holdsAPlace(task, incidents.live(task.id))).length;
  for (const task of nextToStart(queued, freePlaces)) {
    if (config.checkoutOf(task.projectId)) await checkouts.refresh(task.projectId);
    const loggedOut = await loggedOutFor(parts, task);
    await budgets.catchUp(task.projectId);
    await tasks.update(task.id, (latest) => {
      const choice = choiceFor(latest, loggedOut);
      return choice && startRound(latest, settings.of(task.projectId), Date.now(), choice);
    });
  }
}
