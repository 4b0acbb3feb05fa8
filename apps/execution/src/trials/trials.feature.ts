import type { Feature } from '@playbus/service';

export const trials: Feature = {};
