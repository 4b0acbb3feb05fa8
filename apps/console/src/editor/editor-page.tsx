import { Button, Group, Tabs, Text } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import type { RunnableKind } from '@playbus/contracts';
import {
  IconArrowBackUp,
  IconArrowForwardUp,
  IconCode,
  IconFlask,
  IconPlus,
} from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { lazy, type ReactNode, Suspense, useDeferredValue } from 'react';
import { useParams } from 'react-router';
import { client } from '../session/client';
import { inWords } from '../ui/in-words';
import { Page } from '../ui/page';
import { Empty, Failure, Loading } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { nameIn } from './editing/analysis';
import { EditorContext, useEditor, useEditorState, type View } from './editing/editor';
import { LeavingGuard, NewerVersion } from './editing/guards';
import { redo, undo } from './editing/history';
import { isLive, pathOf, readVersion, type Runnable, withStatus } from './editing/stored';
import { useKeys } from './editing/use-keys';
import { type Save, useSave } from './editing/use-save';
import type { Base } from './editing/use-text';
import classes from './editor.module.css';
import { Lifecycle, useSimulation } from './lists/lifecycle';
import { Side } from './panels/side';
import { Tool } from './panels/step-panel';
import { Dragging } from './steps/dragging';
import { Palette, Picker } from './steps/palette';
import { GraphView } from './views/graph-view';
import { SequenceView } from './views/sequence-view';

const YamlView = lazy(() => import('./views/yaml-view'));

const VIEWS = { sequence: 'Sequence', graph: 'Graph', yaml: 'YAML' };
const DRAWINGS = { sequence: <SequenceView />, graph: <GraphView /> };

function backTo(kind: RunnableKind): { to: string; label: string } {
  return { to: `/${kind}s`, label: inWords(`${kind}s`) };
}

export function EditorPage({ kind }: { kind: RunnableKind }): ReactNode {
  const { id = '' } = useParams();
  const { data, error, refetch } = useQuery({
    queryKey: [`${kind}s`, 'editor', id],
    queryFn: async () => {
      const definition = await client.request<Runnable>('GET', pathOf({ kind, id }));
      const { version } = definition;
      const text = withStatus(await readVersion(definition, version), definition);
      return { definition, latest: { version, text } };
    },
    gcTime: 0,
  });
  if (data) return <Opened key={data.definition.id} {...data} />;
  return (
    <Page title={inWords(kind)} back={backTo(kind)}>
      {error ? <Failure error={error} retry={refetch} /> : <Loading />}
    </Page>
  );
}

function Opened({ definition, latest }: { definition: Runnable; latest: Base }): ReactNode {
  const isWide = useMediaQuery('(min-width: 1000px)', true, { getInitialValueInEffect: false });
  const editor = useEditorState(definition, latest, isWide);
  const { base, isDirty, readOnly, isReadable, outline } = editor;
  const save = useSave(editor);
  useKeys(editor, () => save.isPending || save.mutate());
  const badge = (
    <Group gap="xs">
      <StatusBadge status={definition.status} />
      <Text size="xs" c="dimmed" role="status">
        Version {base.version}
        {isDirty && ' · Unsaved changes'}
        {readOnly && ' · Read only'}
      </Text>
    </Group>
  );
  return (
    <EditorContext value={editor}>
      <Page
        title={nameIn(outline.document) || definition.name}
        badge={badge}
        back={backTo(definition.kind)}
        actions={<Actions save={save} />}
        fill
      >
        {!save.isPending && <NewerVersion />}
        <Dragging>
          <div className={classes.workbench}>
            {!readOnly && (
              <section className={classes.palette} aria-label="Palette" inert={!isReadable}>
                <Palette />
              </section>
            )}
            <Stage />
            <Side isWide={isWide} />
          </div>
          <Picker />
        </Dragging>
        <LeavingGuard />
      </Page>
    </EditorContext>
  );
}

function Actions({ save }: { save: Save }): ReactNode {
  const { definition, text, outline, isDirty, readOnly } = useEditor();
  const simulation = useSimulation();
  const compare = isLive(definition.status) && nameIn(outline.document) === definition.name;
  const simulated = isDirty
    ? { source: text, compare }
    : { [`${definition.kind}Id`]: definition.id };
  return (
    <>
      {!readOnly && (
        <>
          <Button
            variant="default"
            leftSection={<IconFlask size={16} aria-hidden />}
            loading={simulation.isPending}
            onClick={() => simulation.mutate(simulated)}
          >
            Simulate
          </Button>
          <Button
            variant={isDirty ? 'filled' : 'default'}
            loading={save.isPending}
            onClick={() => save.mutate()}
          >
            Save
          </Button>
        </>
      )}
      <Lifecycle
        definition={definition}
        simulated={simulated}
        prepare={isDirty ? (): Promise<number> => save.mutateAsync() : undefined}
        prominent
      />
    </>
  );
}

function Stage(): ReactNode {
  const { view, show, history, change, pick, readOnly, isReadable } = useEditor();
  return (
    <Tabs
      value={view}
      onChange={(next) => show(next as View)}
      variant="pills"
      className={classes.stage}
      keepMounted={false}
    >
      <div className={classes.bar}>
        <Tabs.List aria-label="Views" flex={1} style={{ gap: 2, flexWrap: 'nowrap' }}>
          {Object.entries(VIEWS).map(([value, label]) => (
            <Tabs.Tab key={value} value={value} className={classes.tab}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {!readOnly && (
          <>
            <Tool
              label="Undo"
              icon={IconArrowBackUp}
              onClick={history.past.length > 0 ? (): void => change(undo) : undefined}
            />
            <Tool
              label="Redo"
              icon={IconArrowForwardUp}
              onClick={history.future.length > 0 ? (): void => change(redo) : undefined}
            />
            <Tool
              label="Add a step"
              icon={IconPlus}
              onClick={isReadable ? (): void => pick({}) : undefined}
            />
          </>
        )}
      </div>
      <Tabs.Panel value={view} className={classes.view}>
        <CurrentView />
      </Tabs.Panel>
    </Tabs>
  );
}

function CurrentView(): ReactNode {
  const editor = useEditor();
  // A long flow is redrawn between keystrokes, and holds none of them up.
  const drawn = useDeferredValue(editor);
  const { view, isReadable, problems, goTo } = editor;
  const [problem] = problems;
  if (view === 'yaml') {
    return (
      <Suspense fallback={<Loading />}>
        <YamlView />
      </Suspense>
    );
  }
  if (isReadable || !problem) return <EditorContext value={drawn}>{DRAWINGS[view]}</EditorContext>;
  return (
    <Empty
      icon={IconCode}
      title="The YAML cannot be read"
      action={<Button onClick={() => goTo(problem)}>Go to line {problem.line}</Button>}
    >
      {problem.message} {problem.hint}
    </Empty>
  );
}
