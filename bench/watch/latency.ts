/** How long an API error stands before its nudge is submitted, with 100 other panes being watched. */
import { readFileSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fail, hang, hold, until } from '@steward/testkit';
import type { Stage } from './stage.ts';

const fieldsOf = (title: string) => ({ title, brief: '', priority: 0, agent: null, model: null, permissionMode: null });

/** When each hook first wrote its file from now on, by the file's own time. The runner deletes old ones, so they are read at once. */
function watchHooks(folder: string): { times: Map<string, number>; close(): void } {
  const times = new Map<string, number>();
  const watcher = watch(folder, (_, name) => {
    try {
      const file = join(folder, name ?? '');
      const hook = readFileSync(file, 'utf8').match(/"hook_event_name":"(\w+)"/)?.[1];
      if (hook && !times.has(hook)) times.set(hook, statSync(file).mtimeMs);
    } catch {
      // It has been renamed, and is reported again under its new name.
    }
  });
  return { times, close: () => watcher.close() };
}

/** The real Claude Code, as a round: from its StopFailure hook's file to its UserPromptSubmit hook's. */
export async function fromFirstFile({ control, model, sandbox }: Stage, samples: number): Promise<number[]> {
  const delays: number[] = [];
  for (let index = 0; index < samples; index += 1) {
    const [id, error] = [`round${index}`, hold(fail(500))];
    const talk = model.conversation(`Sample ${index}.`).script(error, hang());
    await control.command(id, { verb: 'run', number: index, fields: fieldsOf(`Sample ${index}.`) });
    await until(() => talk.requests.length > 0);
    await sleep(2000 + (1000 * index) / samples);
    const hooks = watchHooks(join(sandbox.env.STEWARD_HOME, 'work/rounds', id, '1/hooks'));
    error.release();
    await until(() => hooks.times.has('UserPromptSubmit'));
    hooks.close();
    delays.push((hooks.times.get('UserPromptSubmit') ?? Number.NaN) - (hooks.times.get('StopFailure') ?? Number.NaN));
    await control.command(id, { verb: 'stop' });
  }
  return delays;
}

/** Adopted scripted sessions with no files at all: from drawing the error to receiving Enter. */
export async function fromScreenAlone(stage: Stage, samples: number): Promise<number[]> {
  const { control } = stage;
  const panes = Array.from({ length: samples }, () => stage.addPane());
  for (const pane of panes) pane.draw('', true);
  for (const [index, { name }] of panes.entries()) {
    const slot = await until(() => [...control.slots.values()].find(({ session }) => session === name));
    await control.command(`adopted${index}`, { verb: 'adopt', number: index, fields: fieldsOf(name), slotId: slot.id });
  }
  await sleep(4000);
  // Spread evenly over the runner's tick, so that the worst moment is among them.
  return Promise.all(
    panes.map((pane, index) => sleep(index * (1000 + 1000 / samples)).then(() => pane.failUntilNudged())),
  );
}
