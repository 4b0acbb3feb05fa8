import { Tabs } from '@mantine/core';
import type { Run, VersionContent } from '@playbus/contracts';
import { IconTarget } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { FlowGraph } from '../editor/flow-graph';
import { outlineOf } from '../editor/flow/outline';
import { useClient } from '../session/client';
import { Empty, Loaded } from '../ui/states';
import { executed, placeOfInterest, rowsOf, standing, upTo } from './course';
import { RunFacts } from './run-facts';
import classes from './runs.module.css';
import { Scrubber } from './scrubber';
import { StepDetails } from './step-details';
import { Timeline } from './timeline';

export function definitionPath({ playbookId, automationId }: Run): string {
  return playbookId ? `/playbooks/${playbookId}` : `/automations/${automationId}`;
}

/** A place in the run's steps, or a step that has none. A replay hides what came after the place. */
interface Focus {
  place?: number;
  nodeId?: string;
  isReplay?: boolean;
}

export function RunView({ run }: { run: Run }): ReactNode {
  const client = useClient();
  const path = `${definitionPath(run)}/versions/${run.version}`;
  const version = useQuery({
    queryKey: ['run-version', path],
    queryFn: async () => {
      const { document } = await client.request<VersionContent>('GET', path);
      return { document, outline: outlineOf(document) };
    },
    structuralSharing: false,
    staleTime: 'static',
  });
  const outline = version.data?.outline;
  const steps = useMemo(() => executed(run.steps), [run.steps]);
  const rows = useMemo(() => rowsOf(steps), [steps]);
  const [focus, setFocus] = useState<Focus>({});
  const [chosenTab, setTab] = useState<string | null>(null);
  const suggested = useMemo(() => placeOfInterest(steps, run.status), [steps, run.status]);
  const place = focus.nodeId ? -1 : (focus.place ?? suggested);
  const step = steps[place];
  const nodeId = focus.nodeId ?? step?.nodeId;
  const moment = focus.isReplay ? place : undefined;
  const drawnMoment = useDeferredValue(moment);
  const drawn = useMemo(
    () => standing(drawnMoment === undefined ? steps : upTo(steps, drawnMoment)),
    [steps, drawnMoment],
  );
  const look = (next: Focus): void => {
    setFocus(next);
    setTab('step');
  };
  const lookAt = (to: number): void => look({ place: to, isReplay: focus.isReplay });
  const lookAtNode = (id: string): void => {
    const own = standing(steps).filter((one) => one.nodeId === id);
    const telling = own.findLast(({ status }) => status === 'failed') ?? own.at(-1);
    look(telling ? { place: steps.indexOf(telling) } : { nodeId: id });
  };
  return (
    <div className={classes.room}>
      <div className={classes.graph}>
        <Loaded query={version}>
          {({ document, outline: { steps: all } }) =>
            all.length > 0 ? (
              <FlowGraph
                document={document}
                steps={drawn}
                selected={nodeId}
                onSelect={lookAtNode}
              />
            ) : (
              <Empty icon={IconTarget} title="A goal, with no steps to draw">
                An agent or a person works it in its session.
              </Empty>
            )
          }
        </Loaded>
      </div>
      <Scrubber
        steps={steps}
        moment={moment}
        onMove={(to) =>
          to === undefined
            ? setFocus({ place: step && place })
            : look({ place: to, isReplay: true })
        }
      />
      <Timeline rows={rows} outline={outline} place={place} moment={moment} onSelect={lookAt} />
      <Tabs
        className={classes.details}
        value={chosenTab ?? (step ? 'step' : 'run')}
        onChange={setTab}
        keepMounted={false}
      >
        <Tabs.List px="xs">
          <Tabs.Tab value="step">Step</Tabs.Tab>
          <Tabs.Tab value="run">Run</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="step" className={classes.panel} tabIndex={0}>
          {step ? (
            <StepDetails
              run={run}
              steps={steps}
              place={place}
              row={rows.find(({ places }) => places.includes(place))}
              written={outline?.byId.get(step.nodeId)}
              onSelect={lookAt}
            />
          ) : (
            <Empty title={nodeId ? `Nothing is recorded for ${nodeId}` : 'No step is chosen'}>
              {nodeId
                ? 'The run has not executed this step.'
                : 'Choose one in the graph or the timeline.'}
            </Empty>
          )}
        </Tabs.Panel>
        <Tabs.Panel value="run" className={classes.panel} tabIndex={0}>
          <RunFacts run={run} />
        </Tabs.Panel>
      </Tabs>
    </div>
  );
}
