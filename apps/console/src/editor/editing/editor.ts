import { useDebouncedValue } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import type { Problem, Trigger } from '@playbus/contracts';
import type { StepKind } from '@playbus/steps';
import { useQuery } from '@tanstack/react-query';
import { createContext, useContext, useMemo, useState } from 'react';
import { client } from '../../session/client';
import { hasRole, useMe } from '../../session/me';
import { type Outline, outlineOf, type Slot, type Step } from '../flow/outline';
import { addStep, blankStep, defaultSlot } from '../flow/step-edits';
import type { Edit } from '../source/edits';
import { readSource } from '../source/syntax';
import { analyse, stepOf } from './analysis';
import { record } from './history';
import type { Runnable } from './stored';
import { type Base, type Text, useText } from './use-text';

const CHECK_AFTER_MS = 400;

export type View = 'sequence' | 'graph' | 'yaml';

export type PanelName =
  | 'Step'
  | 'Trigger'
  | 'Variables'
  | 'Guardrails'
  | 'Details'
  | 'Problems'
  | 'Check'
  | 'Test'
  | 'Versions'
  | 'Copilot';

export interface Editor extends Text {
  definition: Runnable;
  latest: Base;
  text: string;
  readOnly: boolean;
  /** While this is false the outline is empty, and only the text can be edited. */
  isReadable: boolean;
  outline: Outline;
  triggers: Trigger[];
  problems: Problem[];
  problemsByStep: Map<string, Problem[]>;
  /** Changes to the same `field` in quick succession are undone together. */
  edit(edit: Edit, field?: string): void;
  write(text: string, field?: string): void;
  selected?: Step;
  select(stepId: string | undefined): void;
  add(kind: StepKind, slot?: Slot): void;
  /** The step that has just been added, whose form takes the focus. */
  added?: string;
  /** Set while the user chooses a kind of step to add. */
  picking?: { slot?: Slot };
  pick(picking: Editor['picking']): void;
  view: View;
  show(view: View): void;
  /** A line to go to in the YAML. */
  reveal?: { line: number };
  goTo(problem: Problem): void;
  panel?: PanelName;
  open(panel: PanelName | undefined): void;
}

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor(): Editor {
  return useContext(EditorContext) as Editor;
}

const PANELS_BY_KEY: [RegExp, PanelName][] = [
  [/^(trigger|schedule|activators)/, 'Trigger'],
  [/^(variables|params)/, 'Variables'],
  [/^guardrails/, 'Guardrails'],
];

export function useEditorState(definition: Runnable, latest: Base, isWide: boolean): Editor {
  const state = useText(definition, latest);
  const { text } = state.history;
  const readOnly = !hasRole(useMe(), 'developer') || definition.status === 'archived';
  const analysis = useMemo(() => analyse(text, definition.kind), [text, definition.kind]);
  const outline = useMemo(() => analysis.outline ?? outlineOf({}), [analysis]);
  // With a new slug, the server would take the text for another definition of the same name.
  const isSame = definition.slug === undefined || definition.slug === outline.document.slug;
  const problems =
    useServerProblems(text, !readOnly && !!analysis.outline && isSame) ?? analysis.problems;
  const problemsByStep = useMemo(
    () => Map.groupBy(problems, (problem) => stepOf(outline, problem) ?? ''),
    [problems, outline],
  );
  const [selectedId, setSelectedId] = useState<string>();
  const [picking, setPicking] = useState<Editor['picking']>();
  const [added, setAdded] = useState<string>();
  const [view, show] = useState<View>('sequence');
  const [reveal, setReveal] = useState<Editor['reveal']>();
  const [panel, open] = useState<PanelName | undefined>(isWide ? 'Step' : undefined);
  const selected = outline.steps.find((step) =>
    [step, ...step.elifs].some(({ id }) => id === selectedId),
  );

  const write: Editor['write'] = (next, field) => {
    const typing = field === undefined ? undefined : { field, time: Date.now() };
    if (!readOnly) state.change((history) => record(history, next, typing));
  };
  const select: Editor['select'] = (id) => {
    setSelectedId(id);
    setAdded(undefined);
    if (id !== undefined) open('Step');
  };
  const edit: Editor['edit'] = (change, field) => {
    const next = change(text);
    if (readSource(next).value !== undefined) return write(next, field);
    const message =
      'That change would break the YAML, as when an alias loses its anchor. Make it in the YAML view.';
    notifications.show({ color: 'red', message });
  };
  return {
    ...state,
    definition,
    latest,
    text,
    readOnly,
    isReadable: analysis.outline !== undefined,
    outline,
    triggers: analysis.triggers,
    problems,
    problemsByStep,
    edit,
    write,
    selected,
    select,
    add(kind, slot = defaultSlot(outline, selected)): void {
      const step = blankStep(outline, kind);
      edit((old) => addStep(old, outline, slot, step));
      setPicking(undefined);
      select(step.id as string);
      setAdded(step.id as string);
    },
    added,
    picking,
    pick(next): void {
      setPicking(next);
      setAdded(undefined);
    },
    view,
    show(next): void {
      setReveal(undefined);
      show(next);
    },
    reveal,
    goTo(problem): void {
      const id = stepOf(outline, problem);
      const owner = PANELS_BY_KEY.find(([keys]) => keys.test(problem.path ?? ''))?.[1];
      if (view !== 'yaml' && id !== undefined) return select(id);
      if (view !== 'yaml' && owner) return open(owner);
      show('yaml');
      setReveal({ line: problem.line ?? 1 });
      if (!isWide) open(undefined);
    },
    panel,
    open,
  };
}

/** The server also knows the workspace's constants, secrets and other playbooks. */
function useServerProblems(text: string, enabled: boolean): Problem[] | undefined {
  const [source] = useDebouncedValue(text, CHECK_AFTER_MS);
  const { data } = useQuery({
    queryKey: ['validation', source],
    queryFn: () => client.post<{ problems: Problem[] }>('/validate', { source }),
    enabled: enabled && source === text,
    gcTime: 0,
  });
  return enabled && source === text ? data?.problems : undefined;
}
