import type { Feature } from '@playbus/service';

export const copilot: Feature = {};
