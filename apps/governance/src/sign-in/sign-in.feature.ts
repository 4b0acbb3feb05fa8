import type { Feature } from '@playbus/service';

export const signIn: Feature = {};
