import { ActionIcon, Group, Kbd, Stack, Text, Tooltip } from '@mantine/core';
import { formatPath, type Problem } from '@playbus/contracts';
import { POLICY_OPTIONS } from '@playbus/flow';
import { type Field, type StepKind, writtenFields } from '@playbus/steps';
import {
  IconArrowDown,
  IconArrowUp,
  IconClick,
  IconTrash,
  type TablerIcon,
} from '@tabler/icons-react';
import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import { z } from 'zod';
import { inWords } from '../../ui/in-words';
import { Empty } from '../../ui/states';
import { isAbout } from '../editing/analysis';
import { useEditor } from '../editing/editor';
import { completionsFor } from '../flow/completions';
import { fieldPath, fieldValue, optionsAt, setField } from '../flow/fields';
import { titleOf } from '../flow/kinds';
import type { Outline, Step } from '../flow/outline';
import { renameStep } from '../flow/references';
import { moveStep, removeStep, slotBeyond } from '../flow/step-edits';
import { Completions } from '../forms/completing-input';
import { More, PathField } from '../forms/document-fields';
import { NameInput } from '../forms/name-input';
import { Prose } from '../forms/prose';
import type { Schema } from '../forms/typed-values';
import { ValueField } from '../forms/value-field';
import { StepIcon } from '../steps/step-icon';
import { Branches, VariableChoice } from './branches';
import { ProblemList } from './problem-list';

const schemas = new WeakMap<z.ZodType, Schema>();

function schemaOf(schema: z.ZodType): Schema {
  if (!schemas.has(schema)) {
    const converted = z.toJSONSchema(schema, {
      io: 'input',
      unrepresentable: 'any',
      override({ zodSchema, jsonSchema }) {
        if (zodSchema instanceof z.ZodBigInt) jsonSchema.type = 'integer';
      },
    });
    schemas.set(schema, converted as Schema);
  }
  return schemas.get(schema) as Schema;
}

export function StepPanel(): ReactNode {
  const { selected, readOnly } = useEditor();
  if (selected) return <StepForm key={selected.id} step={selected} />;
  return (
    <Empty icon={IconClick} title="No step is selected">
      Click a step to see its fields.
      {!readOnly && (
        <>
          {' '}
          Press <Kbd size="xs">N</Kbd> to add one.
        </>
      )}
    </Empty>
  );
}

function isOfField(problem: Problem, outline: Outline, step: Step, name: string): boolean {
  const places = [fieldPath(outline, step, name), [...optionsAt(outline, step), name]];
  return places.some((at) => isAbout(problem, at));
}

function StepForm({ step }: { step: Step }): ReactNode {
  const { outline, problemsByStep, edit, select, added } = useEditor();
  const { id, kind } = step;
  const form = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (added === id) form.current?.querySelector<HTMLElement>('textarea, input')?.focus();
  }, [added, id]);
  const completions = useMemo(() => completionsFor(outline, step), [outline, step]);
  const fields = Object.entries(kind ? writtenFields(kind) : {});
  const general = (problemsByStep.get(id) ?? []).filter(
    (problem) => !fields.some(([name]) => isOfField(problem, outline, step, name)),
  );
  const options = optionsAt(outline, step);
  const policies = Object.entries(POLICY_OPTIONS).filter(
    ([name]) =>
      kind?.mock &&
      !kind.steers &&
      name !== 'errorHandling' &&
      !(name in { ...kind.fields, ...kind.aliases }),
  );
  return (
    <Completions value={completions}>
      <Stack gap="md" ref={form}>
        <Heading step={step} />
        {fields.map(([name, field]) => (
          <StepField key={name} step={step} name={name} field={field} />
        ))}
        <Branches step={step} />
        <ProblemList problems={general} />
        <Completions value={[]}>
          <More>
            <NameInput
              label="Step ID"
              description="Later steps read its output by this. They follow a change."
              value={id}
              taken={[...outline.byId.keys()]}
              onRename={(name) => {
                edit((text) => renameStep(text, outline, step, name));
                select(name);
              }}
            />
            <PathField
              at={[...options, 'label']}
              schema={{ type: 'string', description: 'Shown in place of its kind.' }}
            />
            {policies.map(([name, { schema, expects }]) => (
              <PathField
                key={name}
                at={[...options, name]}
                schema={{ ...schemaOf(schema), description: `Takes ${expects}.` }}
              />
            ))}
          </More>
        </Completions>
      </Stack>
    </Completions>
  );
}

function StepField({
  step,
  name,
  field,
}: {
  step: Step;
  name: string;
  field: Field<unknown>;
}): ReactNode {
  const { outline, problemsByStep, edit } = useEditor();
  const { expects, description, required } = field;
  const props = {
    label: inWords(name),
    required,
    schema: { ...schemaOf(field.schema), description },
    value: fieldValue(outline, step, name),
    problems: problemsByStep
      .get(step.id)
      ?.filter((problem) => isOfField(problem, outline, step, name)),
  };
  const fills = (step.kind as StepKind).fills?.({ [name]: 'probe' }).includes('probe');
  if (fills)
    return (
      <VariableChoice
        {...props}
        set={(text, value) => setField(text, outline, step, name, value)}
      />
    );
  return (
    <ValueField
      {...props}
      hint={expects === 'text' ? undefined : expects}
      isExpression={/condition|expression/.test(expects)}
      onChange={(value) =>
        edit((text) => setField(text, outline, step, name, value), formatPath([step.id, name]))
      }
    />
  );
}

function Heading({ step }: { step: Step }): ReactNode {
  const { outline, edit, select } = useEditor();
  const move = (way: 1 | -1): (() => void) | undefined => {
    const slot = slotBeyond(outline, step, way);
    return slot && ((): void => edit((text) => moveStep(text, outline, step, slot)));
  };
  const remove = (): void => {
    edit((text) => removeStep(text, outline, step));
    select(undefined);
  };
  return (
    <div>
      <Group gap={2} wrap="nowrap">
        <StepIcon kind={step.kind} />
        <Text fw={600} flex={1} ml={8} truncate>
          {titleOf(step.kind)}
        </Text>
        <Tool label="Move up" icon={IconArrowUp} onClick={move(-1)} />
        <Tool label="Move down" icon={IconArrowDown} onClick={move(1)} />
        <Tool label="Delete step" icon={IconTrash} onClick={remove} />
      </Group>
      <Text size="xs" c="dimmed" mt={8}>
        <Prose text={step.kind?.summary ?? 'Mend it in the YAML view, or delete it.'} />
      </Text>
    </div>
  );
}

/** Without `onClick` it is disabled. */
export function Tool({
  label,
  icon: Icon,
  onClick,
}: {
  label: string;
  icon: TablerIcon;
  onClick?(): void;
}): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon
        variant="subtle"
        color="gray"
        bg={onClick ? undefined : 'transparent'}
        aria-label={label}
        disabled={!onClick}
        onClick={onClick}
      >
        <Icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}
