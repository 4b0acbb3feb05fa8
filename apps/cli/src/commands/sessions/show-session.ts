import type { GradedCriterion, Session, SessionChange } from '@playbus/contracts';
import { localTime, status } from '../../output/format';
import { print, printFields, printSection } from '../../output/print';
import { styled, type Text } from '../../output/text';

function criterionRow(criterion: GradedCriterion): Text[] {
  const { key, required, statement, grade, waitsFor } = criterion;
  const why = grade ? `${grade.source} ${grade.by}${grade.reason ? `: ${grade.reason}` : ''}` : '';
  return [
    required ? key : `${key} (optional)`,
    grade?.passed ? styled('green', 'passed') : status(criterion.status),
    statement,
    styled('dim', waitsFor ?? why),
  ];
}

export function printSession(
  session: Session & Partial<Pick<SessionChange, 'skipped' | 'sentBack'>>,
): void {
  const { gate, currentStage, skipped = [], sentBack } = session;
  print(styled('bold', session.title));
  printFields({
    Session: session.id,
    Status: status(session.status),
    Goal: session.goal,
    Subject: session.subjectEntityId,
    Run: session.runId,
    Started: localTime(session.startedAt),
    Gate: gate && `"${gate.toStage}" waits for the proposal ${gate.proposalId}`,
    Waits: session.waitsFor,
    'Sent back': sentBack,
    Summary: session.summary,
    'Closed because': session.closeReason,
  });
  const stages = session.stages.map(({ key, name, category, gate: entry }) => [
    `${key === currentStage ? '>' : ' '} ${key}`,
    name,
    styled('dim', entry ? `${category}, ${entry.kind} gate` : category),
  ]);
  printSection('Stages', stages);
  printSection('Criteria', session.criteria.map(criterionRow));
  printSection(
    'Outputs',
    session.expectedOutputs.map((output) => [output.label, output.kind, status(output.status)]),
  );
  printSection(
    'Not graded',
    skipped.map(({ key, reason }) => [key, reason]),
  );
}
