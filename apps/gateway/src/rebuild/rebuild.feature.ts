import type { Feature } from '@playbus/service';

export const rebuild: Feature = {};
