import { hasErrors, type Problem } from '@playbus/contracts';
import { IconAlertCircle, IconAlertTriangle } from '@tabler/icons-react';
import type { ComponentProps, ReactNode } from 'react';
import { statusColour } from '../../ui/status-badge';
import { gistOf, nameOf } from '../flow/kinds';
import type { Step } from '../flow/outline';
import { StepIcon } from './step-icon';
import classes from './steps.module.css';

interface StepCardProps extends ComponentProps<'button'> {
  step: Step;
  selected?: boolean;
  problems?: Problem[];
  /** In a run. `null` is a step that the run has not come to. */
  status?: string | null;
}

/** A step in two lines: what it is, and what it says or what is wrong with it. */
export function StepCard(props: StepCardProps): ReactNode {
  const { step, selected = false, problems = [], status, ...button } = props;
  const worst = problems.find(({ severity }) => severity === 'error') ?? problems[0];
  const Mark = hasErrors(problems) ? IconAlertCircle : IconAlertTriangle;
  const gist = hasErrors(problems) ? worst?.message : gistOf(step);
  const colour = status ? `var(--mantine-color-${statusColour(status)}-text)` : undefined;
  return (
    <button
      type="button"
      {...button}
      className={classes.card}
      style={{ borderColor: colour }}
      data-step={step.id}
      data-problem={worst?.severity}
      data-status={status === null ? 'unreached' : status}
      aria-pressed={selected}
    >
      <StepIcon kind={step.kind} />
      <span className={classes.words}>
        <span className={classes.heading}>
          <span className={classes.name}>{nameOf(step)}</span>
          <span className={classes.id} style={{ color: colour }}>
            {status ?? step.id}
          </span>
        </span>
        {gist && (
          <span className={classes.gist} title={gist}>
            {gist}
          </span>
        )}
      </span>
      {worst && <Mark className={classes.mark} size={16} role="img" title={worst.message} />}
    </button>
  );
}
