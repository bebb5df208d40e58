/** `/rhythm` and `/git`: looking at standing work, and asking things of it. */
import { type DutyKind, nameOfDuty } from '@steward/core';
import { type DutyView, targetRef } from '@steward/protocol';
import { operatesIn } from '../access/roles.ts';
import { viewDuties } from '../duties/views.ts';
import { retargetDuty, runDuty } from '../duties/wishes.ts';
import type { Line } from '../notify/message.ts';
import { Refusal } from '../refusal.ts';
import { type Answerer, type Asking, firstWord, orRefusal, parsed, projectsNamed } from './asking.ts';

const COMMIT_CHARS = 7;

export const RHYTHM_HELP: Line[] = [
  ['/rhythm list [PROJECT] · The rhythms, and where each stands'],
  ['/rhythm run NAME · Run one now'],
];
export const GIT_HELP: Line[] = [
  ['/git target [PROJECT] · Where each target stands'],
  ['/git reconcile [PROJECT] · Look at the remote, and bring targets and the world up to date'],
  ['/git retarget NAME REF · Point a target at a branch, tag or commit, or with inherit at its own'],
];

async function dutiesHere(asking: Asking, kinds: DutyKind[], project = ''): Promise<DutyView[]> {
  const { prisma, links } = asking.control;
  const ids = projectsNamed(asking, project).map(({ id }) => id);
  const duties = (await viewDuties(prisma, links, ids)).filter(({ kind }) => kinds.includes(kind));
  if (duties.length > 0) return duties;
  throw new Refusal('NOT_FOUND', `There is no ${kinds.join(' or ')} here. Standing work is set up in runner.yaml.`);
}

const spellings = ({ project, name, runner }: DutyView): string[] => [
  name,
  `${project.name}/${name}`,
  `${project.name}/${name}@${runner.name}`,
];

/** The shortest that fits no other, which is what a person types. */
const labelOf = (duty: DutyView, all: DutyView[]): string =>
  spellings(duty).find((label) => all.every((other) => other === duty || !spellings(other).includes(label))) ?? duty.id;

const addressOf = ({ project, id }: DutyView): { project: string; name: string } => ({ project: project.id, name: id });

async function dutyNamed(asking: Asking, kind: DutyKind, name: string): Promise<DutyView> {
  const all = await dutiesHere(asking, [kind]);
  const found = all.filter((duty) => spellings(duty).includes(name));
  if (found[0] && found.length === 1) return found[0];
  const choices = (found[0] ? found : all).map((duty) => labelOf(duty, all)).join(', ');
  throw new Refusal('BAD_REQUEST', `Say which ${kind} you mean. Choose one of: ${choices}.`);
}

const listing =
  (kind: DutyKind): Answerer =>
  async (asking, project) => {
    const all = await dutiesHere(asking, [kind], project);
    const paragraphs = all.map((duty): Line[] => [
      [],
      [{ text: labelOf(duty, all), strong: true }, ` · ${duty.chip.text}`],
      [duty.purpose],
      ...(duty.line ? [[duty.line]] : []),
      ...duty.facts.flatMap((fact) =>
        'commit' in fact ? [[`${fact.label} ${fact.commit.slice(0, COMMIT_CHARS)}`]] : [],
      ),
    ]);
    return paragraphs.flat().slice(1);
  };

const runRhythm: Answerer = async (asking, name) => {
  const rhythm = await dutyNamed(asking, 'rhythm', name);
  return [[(await runDuty(asking.control, asking.caller, addressOf(rhythm))).line]];
};

const reconcile: Answerer = async (asking, project) => {
  const all = await dutiesHere(asking, ['target', 'world'], project);
  const operated = all.filter((duty) => operatesIn(asking.projects, duty.project.id));
  // With none that they operate, the first gives the refusal.
  const answers = (operated.length > 0 ? operated : all.slice(0, 1)).map((duty) => {
    const lead = `${nameOfDuty({ kind: duty.kind, name: labelOf(duty, all) })} · `;
    const run = runDuty(asking.control, asking.caller, addressOf(duty));
    return orRefusal(
      run.then(({ line }) => [[lead, line]]),
      lead,
    );
  });
  return (await Promise.all(answers)).flat();
};

const retarget: Answerer = async (asking, text) => {
  const [name, typed] = firstWord(text);
  if (!typed) throw new Refusal('BAD_REQUEST', 'Write it as /git retarget NAME REF.');
  const ref = typed === 'inherit' ? null : parsed('ref', targetRef, typed);
  const target = await dutyNamed(asking, 'target', name);
  return [[(await retargetDuty(asking.control, asking.caller, { ...addressOf(target), ref })).line]];
};

const byVerb =
  (verbs: Record<string, Answerer>, usual: string, help: Line[]): Answerer =>
  async (asking, text) => {
    const [word, rest] = firstWord(text);
    const verb = word.toLowerCase() || usual;
    return Object.hasOwn(verbs, verb) && verbs[verb] ? verbs[verb](asking, rest) : help;
  };

export const answerRhythm = byVerb({ list: listing('rhythm'), run: runRhythm }, 'list', RHYTHM_HELP);
export const answerGit = byVerb({ target: listing('target'), reconcile, retarget }, 'target', GIT_HELP);
