import { Modal } from '@mantine/core';
import { type Definition, isJsonObject } from '@playbus/contracts';
import { type ReactNode, useState } from 'react';
import type { Runnable } from '../editor/editing/stored';
import { LaunchForm } from '../editor/lists/launch-form';
import type { Conversation } from './conversation';

interface Starter {
  start(playbook: Definition): Promise<void>;
  dialog: ReactNode;
}

/** Starts a playbook at once, or after a form for what it needs and does not ask for. */
export function useStarter(conversation: Conversation): Starter {
  const [formFor, setFormFor] = useState<Definition>();
  const start = async (playbook: Definition): Promise<void> => {
    const { id, params, variables, subjectProfile } = playbook;
    if (subjectProfile || (Array.isArray(params) && params.length > 0)) return setFormFor(playbook);
    if (await conversation.start(id)) return;
    const declared = isJsonObject(variables) ? Object.values(variables) : [];
    if (declared.some((one) => isJsonObject(one) && one.required)) setFormFor(playbook);
  };
  const dialog = formFor && (
    <Modal opened onClose={() => setFormFor(undefined)} title={formFor.name} centered>
      <LaunchForm
        definition={formFor as Runnable}
        action="Start"
        onStarted={(runId) => {
          setFormFor(undefined);
          void conversation.follow(runId);
        }}
      />
    </Modal>
  );
  return { start, dialog };
}
