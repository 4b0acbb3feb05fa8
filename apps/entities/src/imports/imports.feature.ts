import type { Feature } from '@playbus/service';

export const imports: Feature = {};
