import type { Feature } from '@playbus/service';
import { BeginningsController } from './beginnings.controller';

export const replays: Feature = { controllers: [BeginningsController] };
