import type { StepKind } from './define-step';
import { agent } from './kinds/agent.step';
import { approve, requireApproval } from './kinds/approve.step';
import { ask } from './kinds/ask.step';
import { askHuman } from './kinds/ask-human.step';
import { callExternal } from './kinds/call-external.step';
import { capability, skill } from './kinds/capability.step';
import { channelMessage } from './kinds/channel-message.step';
import { claim } from './kinds/claim.step';
import { completeOutcome } from './kinds/complete-outcome.step';
import { compute } from './kinds/compute.step';
import { condition } from './kinds/condition.step';
import { createTask } from './kinds/create-task.step';
import { delay } from './kinds/delay.step';
import { draftForApproval } from './kinds/draft-for-approval.step';
import { end } from './kinds/end.step';
import { entityCreate } from './kinds/entity-create.step';
import { entityRead } from './kinds/entity-read.step';
import { entityUpdate } from './kinds/entity-update.step';
import { facetAttach } from './kinds/facet-attach.step';
import { facetDetach } from './kinds/facet-detach.step';
import { facetUpdate } from './kinds/facet-update.step';
import { fail } from './kinds/fail.step';
import { fetch } from './kinds/fetch.step';
import { goto } from './kinds/goto.step';
import { guard } from './kinds/guard.step';
import { loop } from './kinds/loop.step';
import { notification } from './kinds/notification.step';
import { notifyUser } from './kinds/notify-user.step';
import { playbookRun } from './kinds/playbook-run.step';
import { postEvidence } from './kinds/post-evidence.step';
import { proposalsQuery } from './kinds/proposals-query.step';
import { query } from './kinds/query.step';
import { queryCollection } from './kinds/query-collection.step';
import { reevaluateCriterion } from './kinds/reevaluate-criterion.step';
import { relatedEntities } from './kinds/related-entities.step';
import { relationCreate } from './kinds/relation-create.step';
import { runsQuery } from './kinds/runs-query.step';
import { say } from './kinds/say.step';
import { select } from './kinds/select.step';
import { sendEmail } from './kinds/send-email.step';
import { sendSlack } from './kinds/send-slack.step';
import { sendSms } from './kinds/send-sms.step';
import { sessionUpdate } from './kinds/session-update.step';
import { set } from './kinds/set.step';
import { setState } from './kinds/set-state.step';
import { subAutomation } from './kinds/sub-automation.step';
import { switchOn } from './kinds/switch.step';
import { transform } from './kinds/transform.step';
import { trigger } from './kinds/trigger.step';
import { updateRecords } from './kinds/update-records.step';
import { wait } from './kinds/wait.step';
import { webhook } from './kinds/webhook.step';

/** In the order of the reference page. */
const KINDS = [
  trigger,
  condition,
  switchOn,
  loop,
  delay,
  wait,
  approve,
  requireApproval,
  ask,
  askHuman,
  set,
  say,
  goto,
  end,
  fail,
  guard,
  transform,
  compute,
  select,
  claim,
  fetch,
  webhook,
  query,
  queryCollection,
  entityRead,
  relatedEntities,
  runsQuery,
  proposalsQuery,
  entityCreate,
  entityUpdate,
  updateRecords,
  createTask,
  facetAttach,
  facetUpdate,
  facetDetach,
  relationCreate,
  notification,
  notifyUser,
  channelMessage,
  sendEmail,
  sendSlack,
  sendSms,
  callExternal,
  capability,
  skill,
  draftForApproval,
  setState,
  sessionUpdate,
  postEvidence,
  reevaluateCriterion,
  completeOutcome,
  agent,
  playbookRun,
  subAutomation,
];

export const STEP_KINDS: ReadonlyMap<string, StepKind> = new Map(
  KINDS.map((kind) => [kind.type, kind]),
);
