import type { Feature } from '@playbus/service';

export const simulations: Feature = {};
