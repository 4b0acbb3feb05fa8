import type { Feature } from '@playbus/service';
import { TrialsController } from './trials.controller';

export const trials: Feature = { controllers: [TrialsController] };
