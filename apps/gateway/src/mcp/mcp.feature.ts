import type { Feature } from '@playbus/service';

export const mcp: Feature = {};
