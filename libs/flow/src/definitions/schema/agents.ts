import { AGENT_ROLES, VERB_NAME } from '@playbus/contracts';
import { z } from 'zod';

export const verbName = z.string().regex(VERB_NAME, 'Use up to 64 letters, digits, "_" and "-".');

const role = z.enum(AGENT_ROLES);
const prompt = z.string().max(50_000);
const verbs = z.array(verbName).max(500);

/** Each of the first three is followed by Finqu's name for it. */
export const agentFields = {
  status: z.enum(['active', 'paused', 'draft', 'archived']),
  role: role.describe('Analysts and planners can only read.'),
  type: role,
  prompt: prompt.describe("Joins its role's prompt."),
  system_prompt_extension: prompt,
  verbs: verbs.describe('All that it may use. Default: every enabled verb that its role allows.'),
  tool_names: verbs,
  schedule: z.string().max(200).describe('A cron line. Each tick runs the agent on its prompt.'),
  channel_id: z.union([z.string().max(200), z.int()]).describe('The channel that it is told of.'),
};

export const guidelineFields = {
  text: z.string().max(50_000).regex(/\S/, 'A guideline cannot be blank.'),
  role: role.optional().describe('Only for agents of this role.'),
  agent: z.string().min(1).max(500).optional().describe('Only for this agent.'),
  playbook: z.string().min(1).max(500).optional().describe('Only within this playbook.'),
};
