import { IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useEditor } from '../editing/editor';
import { type Arrow, boxId } from '../flow/drawing';
import { unlink } from '../flow/graph-edits';
import type { Step } from '../flow/outline';
import { connect } from '../flow/step-edits';
import { Canvas } from '../graph/canvas';
import { SlotButton } from '../steps/dragging';
import steps from '../steps/steps.module.css';
import { startWords } from './start-words';
import classes from './views.module.css';

export function GraphView(): ReactNode {
  const { outline, triggers, selected, select, problemsByStep, readOnly, edit, open } = useEditor();
  const join = ({ from, exit }: Arrow, to: Step): void => {
    const step = outline.steps.find(({ id }) => boxId(id) === from);
    if (step && exit) edit((text) => connect(text, outline, step, exit, to));
  };
  return (
    <Canvas
      outline={outline}
      selected={selected?.id}
      onSelect={select}
      problems={problemsByStep}
      start={{ label: startWords(triggers), onClick: () => open('Trigger') }}
      toolsOf={readOnly ? undefined : (arrow): ReactNode => <Tools arrow={arrow} />}
      onConnect={readOnly ? undefined : join}
    />
  );
}

function Tools({ arrow: { slot, exit, link } }: { arrow: Arrow }): ReactNode {
  const { outline, edit } = useEditor();
  const where = exit?.label
    ? `to ${exit.label} of ${exit.source}`
    : exit
      ? `after ${exit.source}`
      : 'at the start';
  return (
    <span className={classes.tools}>
      {slot && <SlotButton slot={slot} where={where} />}
      {link && outline.shape === 'graph' && (
        <button
          type="button"
          className={`${steps.slot} ${classes.cut}`}
          aria-label={`Remove the arrow from ${link.source} to ${link.target}`}
          onClick={() => edit((text) => unlink(text, [link]))}
        >
          <IconX size={14} aria-hidden />
        </button>
      )}
    </span>
  );
}
