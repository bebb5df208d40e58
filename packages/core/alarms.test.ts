import { expect, test } from 'vitest';
import { silenceOf } from './alarms.ts';
import { hours, minutes, seconds } from './time.ts';
import { awaitsItsTurn } from './watch.ts';

const HEARD = hours(10);
const after = (ms) => HEARD + ms;

test.each([
  ['just short of 3 minutes', {}, { since: 0, at: after(minutes(3)) }, after(minutes(3) - 1), null],
  ['at 3 minutes', {}, { since: 0, at: after(seconds(165)) }, after(minutes(3)), HEARD],
  ['with no server ever', {}, null, after(hours(1)), null],
  ['with every server gone', {}, { since: 0, at: after(minutes(1)) }, after(hours(1)), null],
  ['just after a restart', {}, { since: after(minutes(58)), at: after(hours(1)) }, after(hours(1)), null],
  ['silent before a restart', { silentSince: HEARD }, { since: hours(11), at: hours(11) }, hours(11), HEARD],
  ['heard again', { silentSince: hours(9) }, { since: 0, at: HEARD }, HEARD, null],
  ['paired again a moment ago', { pairedAt: hours(11) }, { since: 0, at: hours(11) }, hours(11), null],
  ['with the clock set back', {}, { since: hours(9), at: hours(9) }, hours(9), null],
])('silence %s', (_, host, vigil, now, since) => {
  expect(silenceOf({ heardAt: HEARD, pairedAt: 0, silentSince: null, ...host }, vigil, now)).toBe(since);
});

const resumed = (taskId, at, result = 'succeeded') => ({
  taskId,
  actions: [{ action: 'resume', occasion: null, at, result }],
});

test('ten dead rounds are resumed three at a time, 15 seconds apart', () => {
  const incidents = [];
  for (let second = 0; second < 60; second++) {
    for (const taskId of 'abcdefghij') {
      const isDead = !incidents.some((incident) => incident.taskId === taskId);
      if (isDead && !awaitsItsTurn(taskId, incidents, seconds(second)))
        incidents.push(resumed(taskId, seconds(second)));
    }
  }
  expect(incidents.map(({ actions }) => actions[0].at / 1000)).toEqual([0, 0, 0, 15, 15, 15, 30, 30, 30, 45]);
});

test('a round waits for neither itself, a resume that was never made, nor a clock that was set back', () => {
  const two = [resumed('a', 0), resumed('b', 0)];
  expect(awaitsItsTurn('c', [...two, resumed('c', 0)], 0)).toBe(false);
  expect(awaitsItsTurn('d', [...two, resumed('c', 0, 'shadowed')], 0)).toBe(false);
  expect(awaitsItsTurn('d', [...two, resumed('c', hours(1))], 0)).toBe(false);
});
