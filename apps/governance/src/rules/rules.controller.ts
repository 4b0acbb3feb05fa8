import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type Actor,
  type ApprovalRecord,
  findVerbsOff,
  type InWorkspace,
  listPolicyRules,
  type NewPolicyRule,
  notFound,
  type Page,
  type PageRequest,
  type PolicyRule,
  readApprovalHistory,
  Refusal,
  removePolicyRule,
  setPolicyRule,
  VERB_NAME,
} from '@playbus/contracts';
import { derivedId, EventLog, readPage } from '@playbus/event-store';
import { checkRule, isOff, recommend } from '@playbus/policy';
import { DataSource } from 'typeorm';
import { CurrentRights } from '../users/current-rights';
import { CurrentRules } from './current-rules';
import { RULE_ADDED, RULE_REMOVED, RULE_REPLACED, RuleRow, toRule } from './rule.table';

const HISTORY = `
  SELECT definition_id AS "definitionId", verb,
    (array_agg(definition_name ORDER BY created_at DESC))[1] AS "definitionName",
    (array_agg(own_wish ORDER BY created_at DESC))[1] AS "ownWish",
    count(*) FILTER (WHERE review = 'approved') AS approved,
    count(*) FILTER (WHERE review = 'edited') AS edited,
    count(*) FILTER (WHERE review = 'rejected') AS rejected
  FROM governance.proposals
  WHERE workspace_id = $1 AND created_at > now() - interval '90 days'
    AND tiered AND review IS NOT NULL AND definition_id IS NOT NULL
  GROUP BY definition_id, verb ORDER BY count(*) DESC, definition_id, verb`;

type Tally = Omit<ApprovalRecord, 'recommendation'> & { ownWish: boolean };

@Controller()
export class RulesController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly rules: CurrentRules,
    private readonly rights: CurrentRights,
  ) {}

  @Answers(listPolicyRules)
  list(request: PageRequest): Promise<Page<PolicyRule> | Refusal> {
    const { workspaceId } = request;
    const query = this.database.createQueryBuilder(RuleRow, 'rule').where({ workspaceId });
    return readPage(query, request, toRule);
  }

  @Answers(setPolicyRule)
  async set(action: Action<NewPolicyRule>): Promise<PolicyRule | Refusal> {
    const { workspaceId, actor, args } = action;
    const id = derivedId('rule', workspaceId, args.verb, args.definitionId ?? '', +args.forAgents);
    // Only the gateway can ask whether the workspace has a capability's verb.
    return (
      (VERB_NAME.test(args.verb) ? undefined : checkRule(args)) ??
      this.change(action, id, (current, createdAt) => ({
        type: current ? RULE_REPLACED : RULE_ADDED,
        detail: { id, workspaceId, ...args, createdBy: actor.userId ?? '', createdAt },
      }))
    );
  }

  @Answers(removePolicyRule)
  remove(action: Action<{ id: string }>): Promise<PolicyRule | Refusal> {
    const { id } = action.args;
    return this.change(action, id.toLowerCase(), (detail) =>
      detail ? { type: RULE_REMOVED, detail } : notFound('policy rule', id),
    );
  }

  @Answers(findVerbsOff)
  async findOff(
    question: InWorkspace & { definitionId: string; actor: Actor; verbs: string[] },
  ): Promise<string[]> {
    const { workspaceId, definitionId, actor, verbs } = question;
    const rules = await this.rules.of(workspaceId);
    return verbs.filter((verb) => isOff({ verb, actor, step: { definitionId } }, rules));
  }

  @Answers(readApprovalHistory)
  async history({ workspaceId }: InWorkspace): Promise<ApprovalRecord[]> {
    const tallies = await this.database.query<Tally[]>(HISTORY, [workspaceId]);
    const rules = await this.rules.of(workspaceId);
    return tallies.map(({ ownWish, ...tally }) => ({
      ...tally,
      recommendation: recommend({ ...tally, ownWish }, rules),
    }));
  }

  private change(
    action: Action<unknown>,
    id: string,
    decide: (
      current: PolicyRule | undefined,
      time: string,
    ) => { type: string; detail: PolicyRule } | Refusal,
  ): Promise<PolicyRule | Refusal> {
    const stream = `rule:${id}`;
    const change = this.log.perform<PolicyRule, PolicyRule>(action, {
      contends: stream,
      decide: async (time) => {
        const last = await this.log.last<PolicyRule>(action.workspaceId, stream);
        const event = decide(last?.type === RULE_REMOVED ? undefined : last?.detail, time);
        if (event instanceof Refusal) return event;
        const version = (last?.version ?? 0) + 1;
        return { events: [{ ...event, stream, version }], result: event.detail };
      },
      recall: ({ detail }) => detail,
    });
    return this.rights.changedBy(change.finally(() => this.rules.forget()));
  }
}
