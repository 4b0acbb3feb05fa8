import type { Feature } from '@playbus/service';

export const agents: Feature = {};
