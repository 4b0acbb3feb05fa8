import type { Feature } from '@playbus/service';
import { RunEnds } from './run-ends';
import { RunGaugesController } from './run-gauges.controller';

export const monitoring: Feature = { controllers: [RunGaugesController], providers: [RunEnds] };
