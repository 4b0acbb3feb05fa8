import type { Feature } from '@playbus/service';
import { RebuildsController } from './rebuilds.controller';

export const rebuild: Feature = { controllers: [RebuildsController] };
