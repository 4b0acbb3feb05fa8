import type { Feature } from '@playbus/service';

export const replays: Feature = {};
