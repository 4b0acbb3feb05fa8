import type { Feature } from '@playbus/service';
import { AgentWorkController } from './work.controller';

export const agents: Feature = { controllers: [AgentWorkController] };
