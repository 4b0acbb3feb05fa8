import { type ChatState, invalidField } from '@playbus/contracts';
import { z } from 'zod';
import { Field, MustBe, ObjectField, TextField, WorkspaceDto } from '../edge/dto';
import { Refused } from '../edge/errors';

export const LONGEST_INSTRUCTION = 20_000;
/** The limit on a definition's size is a setting; this one only has to be no lower. */
const SOURCE = { min: 0, max: 10_000_000 };
const REFERENCE = { optional: true, max: 500, description: 'An id, slug or name.' };

export class DraftDto extends WorkspaceDto {
  @TextField({ max: LONGEST_INSTRUCTION, description: 'What to write, or what to change.' })
  instruction!: string;

  @TextField({ ...SOURCE, optional: true, description: 'The text to edit.' })
  source?: string;

  @TextField(REFERENCE)
  playbookId?: string;

  @TextField(REFERENCE)
  automationId?: string;
}

export class SaveDraftDto extends WorkspaceDto {
  @TextField(SOURCE)
  source!: string;

  @TextField(REFERENCE)
  playbookId?: string;

  @TextField(REFERENCE)
  automationId?: string;

  @Field({ type: 'integer' }, MustBe('a whole number', Number.isInteger), {
    optional: true,
    description: 'The version that was edited. If there is a later one, the answer is 409.',
  })
  version?: number;
}

export class ChatDto extends WorkspaceDto {
  @TextField({ optional: true, min: 0, max: 100_000, description: 'None: hear what is new.' })
  message?: string;

  @TextField({ ...REFERENCE, description: 'Starts this playbook, in place of a message.' })
  playbookId?: string;

  @ObjectField({ optional: true, description: 'That of the last answer, as it came.' })
  state?: object;
}

const turn = z.strictObject({ role: z.enum(['user', 'copilot']), text: z.string() });

const chatState = z.strictObject({
  history: z.array(turn),
  run: z
    .strictObject({
      id: z.guid(),
      heard: z.record(z.guid(), z.int().min(0)).refine((heard) => Object.keys(heard).length <= 100),
    })
    .optional(),
  asked: z.strictObject({ runId: z.guid(), id: z.string() }).optional(),
});

export function readState(given: object = { history: [] }): ChatState {
  const { data } = chatState.safeParse(given);
  if (data) return data;
  const message = 'state must be that of the last answer, as it came.';
  throw new Refused(invalidField('state', 'invalid_field', message));
}
