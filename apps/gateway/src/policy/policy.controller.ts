import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type ApprovalRecord,
  didYouMean,
  getDefinition,
  invalidField,
  listPolicyRules,
  listVerbs,
  type PolicyRule,
  readApprovalHistory,
  removePolicyRule,
  setPolicyRule,
  type RuleTier,
  RULE_TIERS,
  VERB_NAME,
} from '@playbus/contracts';
import { ADMIN } from '../access/admin';
import {
  BooleanField,
  ChoiceField,
  Field,
  type Listing,
  listing,
  MustBe,
  PageQuery,
  TextField,
  WorkspaceDto,
} from '../edge/dto';
import { Refused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';

const MAX_WINDOW_SECONDS = 365 * 86_400;

class RuleDto extends WorkspaceDto {
  @TextField({ description: 'Such as `email.send`, or a verb of a capability.' })
  verb!: string;

  @ChoiceField(RULE_TIERS)
  tier!: RuleTier;

  @TextField({ optional: true, description: 'An id, slug or name. Default: the whole workspace.' })
  playbook?: string;

  @TextField({ optional: true, description: 'An id or a name, in place of `playbook`.' })
  automation?: string;

  @BooleanField({
    optional: true,
    description: 'Makes it the rule for actions that an agent is behind.',
  })
  forAgents?: boolean;

  @Field(
    { type: Number },
    MustBe(
      `a whole number from 1 to ${MAX_WINDOW_SECONDS}`,
      (value) =>
        Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_WINDOW_SECONDS,
    ),
    { optional: true, description: 'With `auto_with_undo`.' },
  )
  undoWindowSeconds?: number;
}

@Controller('policy')
@ApiTags('Policy')
export class PolicyController {
  constructor(private readonly services: Services) {}

  @Route('GET', 'rules', 'List the policy rules, newest first', ADMIN)
  async list(
    @Who() { workspaceId }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'rules', PolicyRule>> {
    return listing('rules', await this.services.ask(listPolicyRules, { workspaceId, ...page }));
  }

  @Route('POST', 'rules', "Set a verb's tier, for the workspace or for one playbook", ADMIN)
  async set(@Who() caller: Caller, @Body() body: RuleDto): Promise<PolicyRule> {
    const { verb, tier, forAgents = false, undoWindowSeconds: seconds } = body;
    if (seconds && tier !== 'auto_with_undo') {
      const message = 'undoWindowSeconds goes only with the tier auto_with_undo.';
      throw new Refused(invalidField('undoWindowSeconds', 'invalid_field', message));
    }
    await this.checkVerb(caller, verb);
    const definitionId = await this.definitionOf(caller, body);
    const undoWindowMs = seconds ? seconds * 1000 : null;
    const rule = { verb, tier, definitionId, forAgents, undoWindowMs };
    return this.services.perform(caller, setPolicyRule, rule);
  }

  @Route('DELETE', 'rules/:id', 'Remove a policy rule', ADMIN)
  remove(@Who() caller: Caller, @Param('id') id: string): Promise<PolicyRule> {
    return this.services.perform(caller, removePolicyRule, { id });
  }

  @Route('GET', 'history', 'Count the decisions of 90 days by playbook and verb, with advice', {
    role: 'developer',
  })
  async history(@Who() { workspaceId }: Caller): Promise<Listing<'history', ApprovalRecord>> {
    const items = await this.services.ask(readApprovalHistory, { workspaceId });
    return listing('history', { items, total: items.length, nextCursor: null });
  }

  /** Governance checks the names of Playbus's own actions, and cannot know a capability's. */
  private async checkVerb({ workspaceId }: Caller, name: string): Promise<void> {
    if (!VERB_NAME.test(name)) return;
    const verbs = await this.services.ask(listVerbs, { workspaceId });
    const found = verbs.find((verb) => verb.name === name);
    if (found?.source === 'builtin') {
      const message = `A rule for ${name} is set on its action, ${found.action}.`;
      throw new Refused(invalidField('verb', 'unknown_verb', message));
    }
    if (found) return;
    const hint =
      didYouMean(
        name,
        verbs.map(({ action }) => action),
      ) ?? 'Use one such as email.send, or a verb of a capability.';
    throw new Refused(invalidField('verb', 'unknown_verb', `There is no verb "${name}". ${hint}`));
  }

  private async definitionOf({ workspaceId }: Caller, body: RuleDto): Promise<string | null> {
    if (body.playbook && body.automation) {
      const message = 'A rule is for a playbook or for an automation, not for both.';
      throw new Refused(invalidField('automation', 'invalid_field', message));
    }
    const kind = body.playbook ? 'playbook' : 'automation';
    const reference = body[kind];
    if (!reference) return null;
    return (await this.services.ask(getDefinition, { workspaceId, kind, reference })).id;
  }
}
