import type { Feature } from '@playbus/service';

export const capabilities: Feature = {};
