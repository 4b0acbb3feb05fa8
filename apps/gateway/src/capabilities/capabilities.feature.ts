import type { Feature } from '@playbus/service';
import { CapabilitiesController } from './capabilities.controller';
import { VerbsController } from './verbs.controller';
import { WrittenCredentials } from './written-credentials';

export const capabilities: Feature = {
  controllers: [CapabilitiesController, VerbsController],
  providers: [WrittenCredentials],
};
