import type { Feature } from '@playbus/service';
import { ReplaysController } from './replays.controller';

export const replays: Feature = { controllers: [ReplaysController] };
