/** Keeps the world in step with its remote, takes the desk's messages, and keeps conversations going. */
import { type Instant, keptBranchOf, minutes } from '@steward/core';
import type { Checkout } from '../checkouts/config.ts';
import { takeMessages } from '../desk/inbox.ts';
import type { Post, Tender } from '../duties/tender.ts';
import type { Parts } from '../parts.ts';
import { tendKept } from './kept.ts';
import { WORLD_NAME, WorldHere } from './world.ts';

const LOOK_EVERY_MS = minutes(1);

export class Worlds implements Tender {
  readonly kind = 'world';
  private looked: { at: Instant; landings: number } | null = null;
  private looking: Promise<void> | null = null;

  constructor(private readonly parts: Parts) {}

  namesIn({ world }: Checkout): string[] {
    return world ? [WORLD_NAME] : [];
  }

  async step({ checkout, projectId }: Post): Promise<void> {
    const { conversations, settings, tasks, log } = this.parts;
    const world = new WorldHere(this.parts, checkout);
    world.change(() => ({}));
    conversations.step();
    const landings = tasks.all().filter((task) => task.projectId === projectId && task.closed).length;
    const isDue = this.looked?.landings !== landings || Math.abs(Date.now() - this.looked.at) >= LOOK_EVERY_MS;
    // A remote that is slow must not keep a message waiting.
    if (isDue && !this.looking) {
      this.looked = { at: Date.now(), landings };
      this.looking = this.look(world)
        .catch((error: Error) => log.warn({ cause: error.message }, 'the world could not be read'))
        .finally(() => (this.looking = null));
    }
    if (checkout.world?.desk && !settings.of(projectId).paused)
      takeMessages(this.parts, projectId, checkout.world.desk);
  }

  async grant({ checkout }: Post): Promise<string> {
    const world = new WorldHere(this.parts, checkout);
    await this.look(world);
    const { commit, kept } = world.record;
    return `The world is at ${commit?.slice(0, 7)}.${kept.length > 0 ? ` Edits are still kept on ${kept.map(keptBranchOf).slice(-5).join(', ')}.` : ''}`;
  }

  private async look(world: WorldHere): Promise<void> {
    await tendKept(world, await world.fetch());
  }
}
