// The parts of a step's form that reach beyond the step.
import { Autocomplete, Group, MultiSelect, Stack } from '@mantine/core';
import { formatPath, type Json, type Problem } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { useEditor } from '../editing/editor';
import { declaredVariables } from '../flow/completions';
import { endsRun, exitOf, exitsOf, isIf } from '../flow/exits';
import { link, unlink } from '../flow/graph-edits';
import type { Step } from '../flow/outline';
import { addElif, removeStep } from '../flow/step-edits';
import { FLOW_KEYS } from '../forms/document-fields';
import { type Schema, typedText } from '../forms/typed-values';
import { AddButton, RemoveButton, ValueField } from '../forms/value-field';
import { setIn } from '../source/edits';

export function Branches({ step }: { step: Step }): ReactNode {
  const { outline, edit } = useEditor();
  const { at, kind, written, elifs } = step;
  if (outline.shape === 'graph') return <Connections step={step} />;
  const handler = written.on_error;
  const setHandler = (value?: Json): void =>
    edit((text) => setIn(text, [...at, 'on_error'], value));
  return (
    <>
      {elifs.map((elif, index) => (
        <Group key={index} gap={4} wrap="nowrap" align="flex-end">
          <div style={{ flex: 1 }}>
            <ValueField
              label="Else if"
              schema={{ type: 'string' }}
              isExpression
              value={elif.written.if}
              onChange={(value) =>
                edit((text) => setIn(text, [...elif.at, 'if'], value ?? null), formatPath(elif.at))
              }
            />
          </div>
          <RemoveButton
            label="Remove this branch and its steps"
            onClick={() => edit((text) => removeStep(text, outline, elif))}
          />
        </Group>
      ))}
      {isIf(step) && (
        <AddButton onClick={() => edit((text) => addElif(text, step))}>Add a branch</AddButton>
      )}
      {kind?.mock && !handler && (
        <AddButton onClick={() => setHandler([])}>Handle errors</AddButton>
      )}
      {Array.isArray(handler) && handler.length === 0 && (
        <Group gap={4} c="dimmed" fz="xs" justify="space-between">
          With no steps under On error, a failure is passed over.
          <RemoveButton label="Stop handling errors" onClick={() => setHandler()} />
        </Group>
      )}
    </>
  );
}

/** The arrows out of a node, for the keyboard. */
function Connections({ step }: { step: Step }): ReactNode {
  const { outline, edit } = useEditor();
  const own = exitsOf(outline, step).filter(({ port }) => port !== 'error');
  const canFail = !endsRun(step.kind) && step.kind?.type !== 'trigger';
  const exits = canFail ? [...own, exitOf(outline, step.id, 'error')] : own;
  const others = outline.steps.filter(({ kind }) => kind?.type !== 'trigger').map(({ id }) => id);
  return (
    <Stack gap="sm">
      {exits.map((exit) => (
        <MultiSelect
          key={exit.port}
          label={exit.label ? `${exit.label}, go to` : 'Next step'}
          searchable
          limit={50}
          data={others}
          value={[...new Set(exit.links.map(({ target }) => target))]}
          onChange={(targets) => {
            const gone = exit.links.filter(({ target }) => !targets.includes(target));
            edit((text) =>
              targets.reduce((edited, to) => link(edited, exit, to), unlink(text, gone)),
            );
          }}
        />
      ))}
    </Stack>
  );
}

interface VariableChoiceProps {
  label: string;
  schema: Schema;
  value: Json | undefined;
  problems?: Problem[];
  set(text: string, value: string | undefined): string;
}

/** The field that names the variable which a step fills. A new name can be declared on the spot. */
export function VariableChoice({
  label,
  schema,
  value,
  problems,
  set,
}: VariableChoiceProps): ReactNode {
  const { outline, edit } = useEditor();
  const declared = declaredVariables(outline);
  const name = typedText(value);
  return (
    <Stack gap={6}>
      <Autocomplete
        label={label}
        description={schema.description}
        withAsterisk
        error={problems?.[0]?.message}
        data={[...new Set(declared)]}
        value={name}
        onChange={(typed) => edit((text) => set(text, typed || undefined), label)}
      />
      {name !== '' && !declared.includes(name) && (
        <AddButton
          onClick={() =>
            edit((text) => setIn(text, ['variables', name], { type: 'text' }, FLOW_KEYS))
          }
        >
          Declare {name}
        </AddButton>
      )}
    </Stack>
  );
}
