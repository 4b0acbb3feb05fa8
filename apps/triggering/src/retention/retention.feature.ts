import type { Feature } from '@playbus/service';
import { FireRetention } from './fire-retention';

export const retention: Feature = { providers: [FireRetention] };
