import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hours, minutes } from '../time.ts';
import { afterCheck, isCheckDue } from './probe.ts';
import { afterProbe, worthKeeping } from './repair.ts';

/** A probe that is checked every five minutes, with what the runner does about each step. */
function watched({ monitorOnly = false, shadow = false } = {}) {
  let probe = { everyMs: minutes(5), monitorOnly, last: null, failing: null, repairs: [] };
  let attempts = [];
  const site = {
    now: hours(1),
    filed: [],
    said: null,
    check(failure, times = 1) {
      for (let count = 0; count < times; count++) {
        site.now += minutes(5);
        probe = afterCheck(probe, failure, site.now);
        if (!failure) site.end('failed');
        attempts = worthKeeping(attempts, probe, site.now);
        const { decision, file } = afterProbe(probe, attempts, { shadow, cooldownMs: minutes(15) }, site.now);
        if (decision.verdict !== 'carry_on') site.said = `${decision.verdict} ${decision.trouble?.reason ?? ''}`.trim();
        if (!file) continue;
        attempts.push({ ...file, at: site.now, stretch: probe.failing.since, outcome: { as: 'open' } });
        site.filed.push(attempts.at(-1));
      }
      return site;
    },
    fail: (times) => site.check('it exited with 1', times),
    pass: () => site.check(null),
    end(as, more = { at: site.now }) {
      for (const attempt of attempts) if (attempt.outcome.as === 'open') attempt.outcome = { as, ...more };
      return site;
    },
    kinds: () => site.filed.map(({ proposed }) => proposed ?? 'repair'),
  };
  return site;
}

test('only three failures in a row file a repair, and only one', () => {
  const site = watched().fail(2).pass().fail(2);
  expect([site.said, site.kinds()]).toEqual(['resolve', []]);
  site.fail(50);
  expect([site.said, site.kinds()]).toEqual(['wait probe_failing', ['repair']]);
  expect(site.pass().said).toBe('resolve');
});

test.each([
  [{ monitorOnly: true }, 'escalate probe_failing'],
  [{ shadow: true }, 'escalate shadow'],
])('with %o a person is told, and nothing is filed', (options, said) => {
  const site = watched(options).fail(9);
  expect([site.said, site.kinds()]).toEqual([said, []]);
});

test('a failed repair is tried once more after the cooldown, and then only proposed', () => {
  const site = watched().fail(3).end('failed').fail(2);
  expect(site.kinds()).toEqual(['repair']);
  site.fail(1).end('failed').fail(20);
  expect([site.said, site.kinds()]).toEqual(['escalate repair_failed', ['repair', 'repair', 'repair_failed']]);
});

test('a repair that landed has the cooldown to take effect', () => {
  const site = watched().fail(3).end('landed').fail(2);
  expect(site.said).toBe('wait probe_failing');
  expect(site.fail(1).kinds()).toEqual(['repair', 'repair_did_not_help']);
});

test('a repair that waits for review needs a person', () => {
  expect(watched().fail(3).end('open', { inReview: true }).fail(1).said).toBe('escalate repair_in_review');
});

test('after a person’s word nothing more is filed, until it has recovered', () => {
  const stopped = watched().fail(3).end('declined').fail(500);
  expect([stopped.said, stopped.kinds()]).toEqual(['escalate probe_failing', ['repair']]);
  expect(stopped.pass().fail(3).kinds()).toEqual(['repair', 'repair']);

  const proposed = () => watched().fail(3).end('landed').fail(3);
  const [rejected, confirmed] = [proposed().end('declined').fail(500), proposed().end('landed').fail(500)];
  expect([rejected.said, rejected.filed.length]).toEqual(['escalate repair_did_not_help', 2]);
  expect([confirmed.said, confirmed.filed.length]).toEqual(['escalate probe_failing', 2]);
});

test('two landings use up the day, and the next day has its own', () => {
  const site = watched();
  for (const _ of [1, 2, 3]) site.fail(3).end('landed').pass();
  expect(site.kinds()).toEqual(['repair', 'repair', 'repairs_used_up']);
  site.now += hours(24);
  expect(site.fail(3).kinds().at(-1)).toBe('repair');
});

test('whatever happens, no day has more than three repairs, and none starts after two have landed', () => {
  const event = fc.constantFrom('fail', 'fail', 'fail', 'pass', 'landed', 'failed', 'declined', 'night');
  fc.assert(
    fc.property(fc.array(event, { minLength: 80, maxLength: 200 }), (events) => {
      const site = watched();
      for (const each of events) {
        if (each === 'night') site.now += hours(5);
        else if (each === 'fail' || each === 'pass') site[each](2);
        else site.end(each);
      }
      for (const { at } of site.filed.filter(({ proposed }) => !proposed)) {
        const isInDay = (time) => time <= at && at - time < hours(24);
        const earlier = site.filed.filter((other) => other.at < at);
        expect(earlier.filter((other) => !other.proposed && isInDay(other.at)).length).toBeLessThan(3);
        expect(earlier.filter(({ outcome }) => outcome.as === 'landed' && isInDay(outcome.at)).length).toBeLessThan(2);
        expect(earlier.every(({ outcome }) => at - outcome.at >= minutes(15))).toBe(true);
      }
    }),
    { seed: 8, numRuns: 200 },
  );
});

test('a check is due after its interval, and at once when the clock has been set back', () => {
  const probe = { everyMs: minutes(5), last: { at: hours(1) } };
  expect([-1, 0, 4, 5].map((after) => isCheckDue(probe, hours(1) + minutes(after)))).toEqual([
    true,
    false,
    false,
    true,
  ]);
});
