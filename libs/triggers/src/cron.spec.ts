import fc from 'fast-check';
import { checkSchedule, describeCron, nextFires } from './cron';

const NEW_YORK = 'America/New_York';
const MINUTE = 60_000;

const fires = (cron: string, after: string, count: number, timezone?: string) =>
  nextFires({ cron, timezone }, Date.parse(after), count).map((at) =>
    new Date(at).toISOString().slice(0, 16),
  );

describe('when the clocks change', () => {
  it('fires a time that is skipped once, as the clocks jump', () => {
    expect(fires('30 2 * * *', '2027-03-14T00:00Z', 2, NEW_YORK)).toEqual([
      '2027-03-14T07:00',
      '2027-03-15T06:30',
    ]);
  });

  it('fires a time that comes twice the first time', () => {
    expect(fires('30 1 * * *', '2027-11-07T00:00Z', 2, NEW_YORK)).toEqual([
      '2027-11-07T05:30',
      '2027-11-08T06:30',
    ]);
  });

  it.each([
    ['2027-11-07T03:59Z', '2027-11-08T05:00', 100],
    ['2027-03-14T04:59Z', '2027-03-15T04:00', 92],
  ])('keeps an interval through the local day after %s', (after, end, count) => {
    const day = fires('*/15 * * * *', after, 110, NEW_YORK).filter((at) => at < end);
    expect(new Set(day).size).toBe(count);
    expect(day).toHaveLength(count);
  });

  it('gives the same instants from wherever it is asked', () => {
    const changes = fc.constantFrom(
      [NEW_YORK, '2027-03-14T07:00Z'],
      [NEW_YORK, '2027-11-07T06:00Z'],
      ['Europe/Lisbon', '2027-10-31T01:00Z'],
      ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
      ['Australia/Lord_Howe', '2027-10-02T15:30Z'],
      ['America/Havana', '2027-03-14T05:00Z'],
      ['America/Havana', '2027-11-07T05:00Z'],
    );
    const minutes = fc.constantFrom('0', '30', '15,45', '*/20', '59');
    const hours = fc.constantFrom('*', '0', '1', '2', '1-3', '*/2', '2,3');
    const offsets = fc.integer({ min: -150 * MINUTE, max: 150 * MINUTE });
    fc.assert(
      fc.property(changes, minutes, hours, offsets, ([timezone, change], minute, hour, offset) => {
        const schedule = { cron: `${minute} ${hour} * * *`, timezone };
        const all = nextFires(schedule, Date.parse(change) - 300 * MINUTE, 30);
        const from = Date.parse(change) + offset;
        expect(all).toEqual([...new Set(all)].sort((a, b) => a - b));
        expect(nextFires(schedule, from, 3)).toEqual(all.filter((at) => at > from).slice(0, 3));
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('days', () => {
  it('takes a day of the month or a weekday, and says so', () => {
    expect(fires('0 8 1-7 * 1', '2027-04-06T12:00Z', 3)).toEqual([
      '2027-04-07T08:00',
      '2027-04-12T08:00',
      '2027-04-19T08:00',
    ]);
    expect(describeCron('0 8 1-7 * 1')).toBe(
      'At 08:00, between day 1 and 7 of the month, or on Monday',
    );
    expect(checkSchedule({ cron: '0 8 1-7 * 1' })).toMatchObject([
      { severity: 'warning', code: 'cron_either_day' },
    ]);
  });

  it.each(['0', '7', 'SUN', 'sun'])('reads the weekday %s as Sunday', (weekday) => {
    expect(fires(`0 0 * * ${weekday}`, '2027-04-06T12:00Z', 1)).toEqual(['2027-04-11T00:00']);
  });

  it('is in UTC unless told, and never gives the moment that it is asked from', () => {
    expect(fires('0 9 * * *', '2027-04-06T09:00Z', 1)).toEqual(['2027-04-07T09:00']);
  });
});

describe('checking', () => {
  it.each([' 0  9 * jan-mar\tMON-FRI\n', '0 0 29 2 *', '@daily', '0 8 * * mon#1', '0 0 L * *'])(
    'accepts %j',
    (cron) => expect(checkSchedule({ cron, timezone: NEW_YORK })).toEqual([]),
  );

  it.each([
    ['0 0 31 2 *', 'never fires'],
    ['', 'has 0'],
    ['* * * * * *', 'has 6'],
    ['61 * * * *', 'minute: 61'],
    ['0 9:30 * * *', 'cannot hold ":"'],
    ['@reboot', 'not a cron expression'],
  ])('refuses %j', (cron, cause) => {
    expect(checkSchedule({ cron })).toMatchObject([
      { severity: 'error', path: 'cron', message: expect.stringContaining(cause) },
    ]);
  });

  it('refuses an unknown zone, and suggests a near one', () => {
    const check = (timezone: string) => checkSchedule({ cron: '0 9 * * *', timezone });
    expect(check('Mars/Base')).toMatchObject([{ code: 'unknown_timezone', path: 'timezone' }]);
    expect(check('America/New York')[0]?.hint).toBe('Did you mean "America/New_York"?');
  });

  it('can work out and describe whatever it accepts', () => {
    const field = fc.oneof(
      { weight: 4, arbitrary: fc.constantFrom('*', '1', '2-5', '*/3') },
      { weight: 1, arbitrary: fc.stringMatching(/^[0-9*,/#?LW-]{1,4}$/) },
    );
    fc.assert(
      fc.property(fc.array(field, { minLength: 5, maxLength: 5 }), (fields) => {
        const cron = fields.join(' ');
        if (checkSchedule({ cron }).some(({ severity }) => severity === 'error')) return;
        expect(nextFires({ cron }, Date.UTC(2027, 0), 2)).toHaveLength(2);
        expect(describeCron(cron)).not.toMatch(/undefined|NaN/);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
