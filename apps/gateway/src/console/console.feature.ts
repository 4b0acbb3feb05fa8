import type { Feature } from '@playbus/service';

export const webConsole: Feature = {};
