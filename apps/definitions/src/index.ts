import {
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { Changes } from './editing/changes';
import { EDITING_CONTROLLERS } from './editing/editing.controller';
import { Editor } from './editing/editor';
import { WorkspaceChecks } from './editing/workspace-checks';
import { FilesController } from './files/files.controller';
import { Planner } from './files/planner';
import { ButtonsController } from './lookup/buttons.controller';
import { LookupController } from './lookup/lookup.controller';
import { VersionsController } from './lookup/versions.controller';
import { OptInController } from './opt-in/opt-in.controller';
import { CreateSecrets1798890000000 } from './secrets/create-secrets.migration';
import { SecretValues } from './secrets/secret-values';
import { projectSecrets, SecretRow } from './secrets/secret.table';
import { SecretsController } from './secrets/secrets.controller';
import { CreateDefinitions1798880000000 } from './store/create-definitions.migration';
import { DefinitionStore } from './store/definition-store';
import { projectDefinitions } from './store/projection';
import { DefinitionRow, VersionRow } from './store/definition.table';
import { VersionStore } from './store/version-store';
import { CreateWebhookSources1798900500000 } from './webhook-sources/create-webhook-sources.migration';
import { projectSources, SourceRow } from './webhook-sources/source.table';
import { SourcesController } from './webhook-sources/sources.controller';
import { WebhookSources } from './webhook-sources/webhook-sources';
import { capabilities } from './capabilities/capabilities.feature';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'definitions',
      tables: [DefinitionRow, VersionRow, SecretRow, SourceRow],
      migrations: [
        CreateDefinitions1798880000000,
        CreateSecrets1798890000000,
        CreateWebhookSources1798900500000,
      ],
      projections: [projectDefinitions, projectSecrets, projectSources],
      features: [capabilities],
      controllers: [
        ...EDITING_CONTROLLERS,
        FilesController,
        ButtonsController,
        LookupController,
        OptInController,
        VersionsController,
        SecretsController,
        SourcesController,
      ],
      providers: [
        Changes,
        DefinitionStore,
        Editor,
        Planner,
        SecretValues,
        VersionStore,
        WorkspaceChecks,
        WebhookSources,
      ],
    },
    settings,
    options,
  );
}
