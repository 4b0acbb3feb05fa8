import { explainMissed, planTicks, ticksBetween } from './ticks';

const at = (time: string) => Date.parse(`2027-05-03T${time}Z`);
const clock = (ticks: number[]) => ticks.map((tick) => new Date(tick).toISOString().slice(11, 16));
const active = (from: number, until: number, cron = '*/10 * * * *') => ({
  cron,
  timezone: 'America/New_York',
  from,
  until,
});

describe('down from 04:05 to 08:05', () => {
  const now = at('08:05');
  const due = ticksBetween([active(0, Infinity)], at('04:05'), now);

  it('runs 08:00 and misses the rest', () => {
    const { run, missed } = planTicks(due, 'latest', now);
    expect(clock(run)).toEqual(['08:00']);
    expect(explainMissed(missed, 'latest')).toContain(
      '23 ticks, from 2027-05-03T04:10:00.000Z to 2027-05-03T07:50:00.000Z, were missed',
    );
  });

  it('runs none or all if told to', () => {
    expect(planTicks(due, 'none', now)).toEqual({ run: [], missed: due });
    expect(planTicks(due, 'all', now)).toEqual({ run: due, missed: [] });
  });

  it('starts nothing if it has been stopped since', () => {
    expect(planTicks(due, undefined, now)).toEqual({ run: [], missed: due });
  });
});

it('has no ticks while paused from 04:05 to 08:05', () => {
  const stretches = [active(0, at('04:05')), active(at('08:05'), Infinity)];
  expect(clock(ticksBetween(stretches, at('04:00'), at('08:10')))).toEqual(['08:10']);
});

it('neither loses nor repeats a tick that falls on an edit', () => {
  const stretches = [active(0, at('04:10')), active(at('04:10'), Infinity, '*/5 * * * *')];
  expect(clock(ticksBetween(stretches, at('04:00'), at('04:15:30')))).toEqual(['04:10', '04:15']);
});

it('runs a tick that is on time, whatever catch_up says', () => {
  expect(planTicks([at('08:00')], 'none', at('08:00:20')).run).toEqual([at('08:00')]);
});

it('catches up 1,000 ticks at most', () => {
  const due = ticksBetween([active(0, Infinity, '* * * * *')], at('00:00'), at('20:00'));
  const { run, missed } = planTicks(due, 'all', at('20:00'));
  expect([missed.length, run.length, run.at(-1)]).toEqual([200, 1000, at('20:00')]);
});
