import type { Criterion, JsonObject, WorkPlan } from '@playbus/contracts';
import type { Fields } from './schema/documents';

type Written = NonNullable<Fields['criteria']>[number];

function readCriterion(written: Written, stageKey = written.stageKey): Criterion {
  const { key, statement, required = true, check } = written;
  const where = check.where as JsonObject | undefined;
  return { key, statement, required, stageKey, check: { ...check, where } };
}

/** Gathers what is written in the playbook and in its stages. */
export function readWorkPlan({
  stages = [],
  criteria = [],
  expectedOutputs = [],
}: Fields): WorkPlan {
  const outputs = [...expectedOutputs, ...stages.flatMap((stage) => stage.expectedOutputs ?? [])];
  return {
    stages: stages.map(({ key, name, category, goal, gate, onFail }) => ({
      key,
      name,
      category,
      goal,
      gate: gate && { ...gate, kind: gate.kind ?? 'awaits' },
      onFail,
    })),
    criteria: [
      ...criteria.map((criterion) => readCriterion(criterion)),
      ...stages.flatMap(({ key, criteria: own = [] }) => own.map((one) => readCriterion(one, key))),
    ],
    outputs: outputs.map(({ kind, label, icon }) => ({ kind, label, icon })),
  };
}
