import type { Feature } from '@playbus/service';
import { CapabilitiesController } from './capabilities.controller';
import { VerbsController } from './verbs.controller';

export const capabilities: Feature = { controllers: [CapabilitiesController, VerbsController] };
