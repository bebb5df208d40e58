import { setAway } from '../digest/away.ts';
import { zoneOf } from '../digest/history.ts';
import { digestLines } from '../digest/message.ts';
import { currentDigests } from '../digest/read.ts';
import { Refusal } from '../refusal.ts';
import { type Answerer, firstWord, projectsNamed } from './asking.ts';

export const answerDigest: Answerer = async (asking, text) => {
  const { control, caller } = asking;
  const [word, rest] = firstWord(text);
  const soFar = word.toLowerCase() === 'now' && !asking.projects.some(({ name }) => name === text);
  const digests = await currentDigests(control, caller, projectsNamed(asking, soFar ? rest : text), soFar);
  if (digests.length === 0) return [['Steward is switched off there, so there is no digest.']];
  const { zone } = await control.prisma.user.findUniqueOrThrow({ where: { id: caller.id } });
  return digestLines(digests, control.origin, zoneOf(zone));
};

/** With no word it switches over. The check is about all of a person's projects, so it is not for a group's eyes. */
export const answerAway: Answerer = async ({ control, caller, inGroup }, text) => {
  const word = text.toLowerCase();
  if (inGroup) throw new Refusal('BAD_REQUEST', 'Away mode is your own. Send /away in your private chat with me.');
  if (!['', 'on', 'off'].includes(word)) throw new Refusal('BAD_REQUEST', 'Write it as /away on or /away off.');
  const wasAway = (await control.prisma.user.count({ where: { id: caller.id, awaySince: null } })) === 0;
  const on = word ? word === 'on' : !wasAway;
  const { checks } = await setAway(control, caller, { on });
  if (!on) return [[wasAway ? 'Away mode is off. Welcome back.' : 'Away mode was off already.']];
  const heading = checks.every(({ ok }) => ok) ? 'All is well.' : 'Look at these before you go.';
  return [
    [{ text: `Away mode is on. ${heading}`, strong: true }],
    ...checks
      .toSorted((a, b) => Number(a.ok) - Number(b.ok))
      .map(({ ok, name, text }) => [`${ok ? '✓' : '✗'} ${name} · ${text}`]),
  ];
};
