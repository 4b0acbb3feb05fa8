import {
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { EditingController } from './editing/editing.controller';
import { Editor } from './editing/editor';
import { WorkspaceChecks } from './editing/workspace-checks';
import { FilesController } from './files/files.controller';
import { Planner } from './files/planner';
import { LookupController } from './lookup/lookup.controller';
import { VersionsController } from './lookup/versions.controller';
import { CreateSecrets1798890000000 } from './secrets/create-secrets.migration';
import { SecretValues } from './secrets/secret-values';
import { projectSecrets, SecretRow } from './secrets/secret.table';
import { SecretsController } from './secrets/secrets.controller';
import { CreateDefinitions1798880000000 } from './store/create-definitions.migration';
import { DefinitionStore } from './store/definition-store';
import { projectDefinitions } from './store/projection';
import { DefinitionRow, VersionRow } from './store/tables';
import { VersionStore } from './store/version-store';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'definitions',
      tables: [DefinitionRow, VersionRow, SecretRow],
      migrations: [CreateDefinitions1798880000000, CreateSecrets1798890000000],
      projections: [projectDefinitions, projectSecrets],
      controllers: [
        EditingController,
        FilesController,
        LookupController,
        VersionsController,
        SecretsController,
      ],
      providers: [DefinitionStore, Editor, Planner, SecretValues, VersionStore, WorkspaceChecks],
    },
    settings,
    options,
  );
}
