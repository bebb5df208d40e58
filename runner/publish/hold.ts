/** Holds a push that carries Claude attribution, the agent's own or the runner's, and notices when it is gone. */
import { beforeAttributedPush, changeRound, liveRound, type Round, seconds, type Task } from '@steward/core';
import { Git } from '../host/git.ts';
import { mayPublish } from '../moving/may-publish.ts';
import type { Parts } from '../parts.ts';
import { rewriteInstruction } from '../rounds/lines.ts';
import type { Caller } from '../rounds/tool-access.ts';
import { aboutRound } from '../watch/incidents.ts';
import { attributedWork } from './attributed.ts';

/** An agent that keeps trying is held each time, and the record stops growing. */
const RECORDED_HOLDS = 20;
const ASK_TASK_REMOTE_MS = seconds(5);
const MOVED_AWAY = 'Steward refused this push: the task has moved to another runner. End your turn.';

/** Records what is to be done about these commits, and says whether the push is held. */
export async function holdIfWanted(
  parts: Parts,
  taskId: string,
  commits: string[],
  pusher: 'agent' | 'runner',
): Promise<boolean> {
  const task = parts.tasks.get(taskId);
  const round = task && liveRound(task);
  if (!task || !round) return false;
  const settings = parts.settings.of(task.projectId);
  if (!settings.enabled) return false;

  // The runner asks for a rewrite once, so an agent that cannot do it is not sent round in circles.
  const asked = pusher === 'runner' && round.attribution?.held === true && round.attribution.asked;
  const { hold, decision } = beforeAttributedPush(asked, settings);
  const at = Date.now();
  await parts.tasks.update(task.id, (latest) =>
    changeRound(latest, round.number, 'noted', { at, by: null }, ({ attribution }) => {
      const noted = { commits, held: hold, toldAt: attribution?.toldAt ?? null, asked: attribution?.asked ?? false };
      if (!hold) return { attribution: noted };
      if (pusher === 'agent') return { attribution: { ...noted, toldAt: at } };
      const back = { phase: 'working', candidate: null } as const;
      return asked
        ? { ...back, attribution: noted }
        : { ...back, attribution: { ...noted, toldAt: null }, owed: 'rewrite' };
    }),
  );
  if (decision.verdict === 'act' && (parts.incidents.live(task.id)?.actions.length ?? 0) >= RECORDED_HOLDS) return hold;
  parts.incidents.record(aboutRound(task, round), decision);
  if (decision.verdict === 'act') parts.incidents.confirm(task.id, 'succeeded');
  return hold;
}

/** `refs` is what git gives a pre-push hook. Returns what to tell the agent if its push is held. */
export async function judgeAgentsPush(parts: Parts, caller: Caller, refs: string): Promise<string | null> {
  const task = parts.tasks.get(caller.taskId);
  if (!task) return null;
  // A task remote that does not answer holds up the runner's own push, which is the one that counts.
  const isOurs = await mayPublish(parts, task, AbortSignal.timeout(ASK_TASK_REMOTE_MS)).catch(() => true);
  if (!isOurs) return MOVED_AWAY;
  if (liveRound(task)?.number !== caller.round) return null;
  const tips = refs.split('\n').flatMap(
    (line) =>
      line
        .split(' ')
        .at(-3)
        ?.match(/^(?!0+$)[0-9a-f]{40,64}$/) ?? [],
  );
  if (tips.length === 0) return null;
  const commits = await attributedWork(new Git(task.worktree.path, parts.env), task, tips);
  const held = commits.length > 0 && (await holdIfWanted(parts, task.id, commits, 'agent'));
  return held ? rewriteInstruction(commits, 'push again') : null;
}

/** Forgets the round's attribution once neither its branch nor HEAD has any. In mid-rebase only HEAD is clean. */
export async function noticeRewrite(parts: Parts, task: Task, round: Round): Promise<void> {
  const git = new Git(task.worktree.path, parts.env);
  const left = await attributedWork(git, task, ['HEAD', `refs/heads/${task.branch}`]).catch(() => null);
  if (left?.length !== 0) return;
  await parts.tasks.update(task.id, (latest) =>
    changeRound(latest, round.number, 'noted', { at: Date.now(), by: null }, ({ attribution, owed }) =>
      attribution === round.attribution && owed !== 'rewrite' ? { attribution: null } : null,
    ),
  );
}
