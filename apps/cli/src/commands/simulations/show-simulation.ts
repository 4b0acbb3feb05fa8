import {
  counted,
  type Simulated,
  type SimulatedAction,
  type SimulatedChange,
  type Simulation,
  type SimulationFigures,
} from '@playbus/contracts';
import { clip, glimpse, localTime } from '../../output/format';
import {
  type Columns,
  print,
  printFields,
  printHeading,
  printProblems,
  printRows,
  printTable,
} from '../../output/print';
import { styled } from '../../output/text';
import { bars } from './bar-chart';

export const SHOWN = 10;

export function nameOf({ name, version }: Simulated): string {
  return `${name} (${version === null ? 'not saved' : `version ${version}`})`;
}

function gist({ subject, message, args, reason }: SimulatedAction): string {
  const text = [...new Set([subject, message])].filter(Boolean).join(': ');
  return clip(reason ?? (text || glimpse(args)));
}

export const ACTION_COLUMNS: Columns<SimulatedAction> = {
  at: ({ at }) => localTime(at),
  outcome: ({ outcome, restsOnMock }) => (restsOnMock ? `${outcome}*` : outcome),
  verb: ({ verb }) => verb,
  recipient: ({ recipients }) => clip(recipients.join(', '), 40),
  message: gist,
};

function brief(action?: SimulatedAction): string {
  if (!action) return '';
  return clip(`${action.outcome} ${action.recipient ?? action.verb}: ${gist(action)}`, 60);
}

export const CHANGE_COLUMNS: Columns<SimulatedChange> = {
  at: ({ at }) => localTime(at),
  change: ({ change }) => change,
  before: ({ before }) => brief(before),
  after: ({ after }) => brief(after),
};

export function showSimulation(simulation: Simulation, changes: SimulatedChange[]): void {
  const { id, definition, days, timezone, status, progress, drafts, draftCount } = simulation;
  print(styled('bold', nameOf(definition)), `, over ${counted(days, 'day')} (${timezone})`);
  if (status !== 'completed')
    print(styled('yellow', `It is ${status}, at ${Math.floor(progress * 100)}% of the period.`));
  showFigures(simulation);
  if (status === 'completed' && simulation.fires === 0) {
    print();
    print('No past event or clock tick meets its trigger. Compare it with "playbus events list",');
    print('try more --days, or load your history with "playbus import".');
  }
  showChart(simulation);
  showFindings(simulation);
  if (drafts.length > 0) {
    printHeading(draftCount > SHOWN ? `The first ${SHOWN} drafts` : 'Drafts');
    printTable(drafts.slice(0, SHOWN), ACTION_COLUMNS);
  }
  showComparison(simulation, changes);
  if (simulation.problems.length > 0) print();
  printProblems(simulation.problems);
  print();
  print(styled('dim', `Nothing was sent or changed. For more: playbus simulation actions ${id}`));
}

function showFigures(figures: SimulationFigures): void {
  const { fires, runs, draftCount, actionCount, actions, blocked, workload, restsOnMocks } =
    figures;
  const mocked = (amount: number): string => (amount > 0 ? `, ${amount} resting on a mock` : '');
  const verbs = actions.map(({ verb, count }) => `${count} ${verb}`).join(', ');
  print();
  printFields({
    Fires: `${fires}${mocked(restsOnMocks.fires)}`,
    Runs: Object.entries(runs)
      .map(([status, count]) => `${count} ${status}`)
      .join(', '),
    Drafts: `${draftCount}${mocked(restsOnMocks.drafts)}`,
    'Other actions': `${actionCount}${verbs && ` (${verbs})`}${mocked(restsOnMocks.actions)}`,
    Blocked: `${blocked}${mocked(restsOnMocks.blocked)}`,
    Approvals: `${workload.total}, ${workload.averagePerDay} a day`,
  });
}

function showChart({ fires, workload: { total, perDay } }: SimulationFigures): void {
  if (fires === 0) return;
  const figure = total > 0 ? 'approvals' : 'fires';
  const drawn = bars(perDay.map((day) => day[figure]));
  printHeading(total > 0 ? 'Approvals per day' : 'Fires per day');
  const rows = perDay.map((day, index) => [
    day.day,
    String(day[figure]),
    styled('cyan', drawn[index] ?? ''),
    day.blocked > 0 ? styled('dim', `${day.blocked} blocked`) : '',
  ]);
  printRows(rows, '  ');
}

function showFindings(figures: SimulationFigures): void {
  const { hotSpots, guardrails, failures, mocks, workload } = figures;
  const sections: Record<string, string[][]> = {
    'Hot spots': hotSpots.map(({ message }) => [message]),
    'Approvals per user': workload.perUser.map(({ handle, approvals, averagePerDay }) => [
      handle,
      String(approvals),
      `${averagePerDay} a day`,
    ]),
    Guardrails: guardrails.map(({ guardrail, count, stops, example }) => [
      guardrail,
      counted(count, stops.slice(0, -1)),
      example,
    ]),
    'Failed runs': failures.map(({ count, error }) => [String(count), error]),
    'Mocked steps (* marks what follows one)': mocks.map(
      ({ definitionName, nodeId, verb, count }) => [
        `${definitionName}: ${nodeId}`,
        verb,
        counted(count, 'time'),
      ],
    ),
  };
  for (const [heading, rows] of Object.entries(sections)) {
    if (rows.length === 0) continue;
    printHeading(heading);
    printRows(rows.slice(0, SHOWN), '  ');
    if (rows.length > SHOWN) print(styled('dim', `  and ${rows.length - SHOWN} more in --json`));
  }
}

function showComparison(simulation: Simulation, changes: SimulatedChange[]): void {
  if (!simulation.comparison) return;
  const { before, added, removed, changed, unchanged } = simulation.comparison;
  const row = (label: string, read: (figures: SimulationFigures) => number): string[] => [
    label,
    `${read(before)} → ${read(simulation)}`,
  ];
  printHeading(`Compared with ${nameOf(simulation.comparison.with)}`);
  printRows(
    [
      row('Fires', ({ fires }) => fires),
      row('Drafts', ({ draftCount }) => draftCount),
      row('Other actions', ({ actionCount }) => actionCount),
      row('Blocked', ({ blocked }) => blocked),
      ['Actions', `${added} added, ${removed} removed, ${changed} changed, ${unchanged} the same`],
    ],
    '  ',
  );
  if (changes.length === 0) return;
  print();
  printTable(changes, CHANGE_COLUMNS);
}
