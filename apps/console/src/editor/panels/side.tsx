import { Badge, CloseButton, Drawer, Title, UnstyledButton } from '@mantine/core';
import { hasErrors } from '@playbus/contracts';
import {
  IconAdjustments,
  IconAlertCircle,
  IconBolt,
  IconHistory,
  IconInfoCircle,
  IconListCheck,
  IconPlayerPlay,
  IconShield,
  IconSparkles,
  IconVariable,
  type TablerIcon,
} from '@tabler/icons-react';
import { type ComponentType, type ReactNode, useState } from 'react';
import { Empty } from '../../ui/states';
import { type PanelName, useEditor } from '../editing/editor';
import classes from '../editor.module.css';
import { CheckPanel } from '../trials/check-panel';
import { TestPanel } from '../trials/test-panel';
import { CopilotPanel } from './copilot-panel';
import { ProblemsPanel } from './problem-list';
import { DetailsPanel, GuardrailsPanel, VariablesPanel } from './settings-panels';
import { StepPanel } from './step-panel';
import { TriggerPanel } from './trigger-panel';
import { VersionsPanel } from './versions-panel';

/** A `form` edits the text. A `tool` is for those who may, and keeps its results while another is open. */
const PANELS: [PanelName, TablerIcon, ComponentType, ('form' | 'tool')?][] = [
  ['Step', IconAdjustments, StepPanel, 'form'],
  ['Trigger', IconBolt, TriggerPanel, 'form'],
  ['Variables', IconVariable, VariablesPanel, 'form'],
  ['Guardrails', IconShield, GuardrailsPanel, 'form'],
  ['Details', IconInfoCircle, DetailsPanel, 'form'],
  ['Problems', IconAlertCircle, ProblemsPanel],
  ['Check', IconListCheck, CheckPanel, 'tool'],
  ['Test', IconPlayerPlay, TestPanel, 'tool'],
  ['Versions', IconHistory, VersionsPanel],
  ['Copilot', IconSparkles, CopilotPanel, 'tool'],
];

export function Side({ isWide }: { isWide: boolean }): ReactNode {
  const { panel, open, problems, readOnly, isReadable } = useEditor();
  const [visited, setVisited] = useState<PanelName[]>([]);
  if (panel && !visited.includes(panel)) setVisited([...visited, panel]);
  const offered = PANELS.filter(([, , , role]) => !(readOnly && role === 'tool'));
  const close = (): void => open(undefined);
  const contents = offered
    .filter(([name, , , role]) => name === panel || (role === 'tool' && visited.includes(name)))
    .map(([name, , Panel, role]) => (
      <fieldset
        key={name}
        className={classes.fields}
        hidden={name !== panel}
        disabled={readOnly && role === 'form'}
      >
        {role === 'form' && !isReadable ? <Empty title="Mend the YAML first" /> : <Panel />}
      </fieldset>
    ));
  return (
    <>
      {isWide ? (
        <section
          className={classes.panel}
          aria-label="Panel"
          style={panel ? undefined : { display: 'none' }}
        >
          <div className={classes.bar}>
            <Title order={2} size="h3" flex={1} pl={6}>
              {panel}
            </Title>
            <CloseButton aria-label="Close the panel" onClick={close} />
          </div>
          <div className={classes.body} tabIndex={readOnly ? 0 : undefined}>
            {contents}
          </div>
        </section>
      ) : (
        <Drawer
          opened={panel !== undefined}
          onClose={close}
          title={panel}
          position="bottom"
          size="80%"
          keepMounted
        >
          {contents}
        </Drawer>
      )}
      <div className={classes.rail} role="group" aria-label="Panels">
        {offered.map(([name, Icon]) => (
          <UnstyledButton
            key={name}
            className={classes.opener}
            aria-pressed={name === panel}
            onClick={() => open(name)}
          >
            <Icon size={18} stroke={1.6} aria-hidden />
            {name}
            {name === 'Problems' && problems.length > 0 && (
              <Badge
                component="span"
                className={classes.count}
                variant="filled"
                size="xs"
                radius="xl"
                px={5}
                color={hasErrors(problems) ? 'red' : 'yellow'}
              >
                {problems.length}
              </Badge>
            )}
          </UnstyledButton>
        ))}
      </div>
    </>
  );
}
