import {
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { ActionRow, projectActions } from './actions/action.row';
import { ActionsController } from './actions/actions.controller';
import { CreateGovernance1798880000000 } from './create-governance.migration';
import { AuthenticationController } from './keys/authentication.controller';
import { KeyHashes } from './keys/key-hashes';
import { KeyRow, projectKeys } from './keys/key.row';
import { KeysController } from './keys/keys.controller';
import { CurrentRights } from './users/current-rights';
import { projectUsers, UserRow } from './users/user.row';
import { Users } from './users/users';
import { UsersController } from './users/users.controller';
import { projectWorkspaces, WorkspaceRow } from './workspaces/workspace.row';
import { Workspaces } from './workspaces/workspaces';
import { WorkspacesController } from './workspaces/workspaces.controller';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'governance',
      tables: [WorkspaceRow, UserRow, KeyRow, ActionRow],
      migrations: [CreateGovernance1798880000000],
      projections: [projectActions, projectWorkspaces, projectUsers, projectKeys],
      controllers: [
        ActionsController,
        AuthenticationController,
        KeysController,
        UsersController,
        WorkspacesController,
      ],
      providers: [CurrentRights, KeyHashes, Users, Workspaces],
    },
    settings,
    options,
  );
}
