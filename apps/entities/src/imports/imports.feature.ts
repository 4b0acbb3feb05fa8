import type { Feature } from '@playbus/service';
import { ImportsController } from './imports.controller';

export const imports: Feature = { controllers: [ImportsController] };
