import {
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { ActionRow, projectActions } from './actions/action.table';
import { Actions } from './actions/actions';
import { ActionsController } from './actions/actions.controller';
import { AgentActionsController } from './actions/agent-actions.controller';
import { Hearings } from './actions/hearings';
import { Sights } from './actions/sight';
import { UndoController } from './actions/undo.controller';
import { Verdicts } from './actions/verdicts';
import { CreateGovernance1798880000000 } from './create-governance.migration';
import { AuthenticationController } from './keys/authentication.controller';
import { KeyHashes } from './keys/key-hashes';
import { KeyRow, projectKeys } from './keys/key.table';
import { KeysController } from './keys/keys.controller';
import { Counters } from './limits/counters';
import { Decisions } from './proposals/decisions';
import { DueProposals } from './proposals/due-proposals';
import { PartyFinder } from './proposals/parties';
import { Precedents } from './proposals/precedents';
import { projectProposals, ProposalRow } from './proposals/proposal.table';
import { ProposalsController } from './proposals/proposals.controller';
import { CurrentRules } from './rules/current-rules';
import { projectRules, RuleRow } from './rules/rule.table';
import { RulesController } from './rules/rules.controller';
import { CurrentRights } from './users/current-rights';
import { DisableUsers1799002000000 } from './users/disable-users.migration';
import { projectUsers, UserRow } from './users/user.table';
import { Users } from './users/users';
import { UsersController } from './users/users.controller';
import { projectWorkspaces, WorkspaceRow } from './workspaces/workspace.table';
import { Workspaces } from './workspaces/workspaces';
import { WorkspacesController } from './workspaces/workspaces.controller';
import { monitoring } from './monitoring/monitoring.feature';
import { signIn } from './sign-in/sign-in.feature';
import { stats } from './stats/stats.feature';
import { retention } from './retention/retention.feature';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'governance',
      tables: [WorkspaceRow, UserRow, KeyRow, ActionRow, ProposalRow, RuleRow],
      migrations: [CreateGovernance1798880000000, DisableUsers1799002000000],
      projections: [
        projectActions,
        projectProposals,
        projectRules,
        projectWorkspaces,
        projectUsers,
        projectKeys,
      ],
      features: [retention, monitoring, stats, signIn],
      controllers: [
        ActionsController,
        AgentActionsController,
        UndoController,
        ProposalsController,
        RulesController,
        AuthenticationController,
        KeysController,
        UsersController,
        WorkspacesController,
      ],
      providers: [
        Actions,
        Counters,
        CurrentRights,
        CurrentRules,
        Decisions,
        DueProposals,
        PartyFinder,
        Precedents,
        Sights,
        Verdicts,
        Hearings,
        KeyHashes,
        Users,
        Workspaces,
      ],
    },
    settings,
    options,
  );
}
