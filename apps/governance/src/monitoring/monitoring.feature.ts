import type { Feature } from '@playbus/service';
import { ApprovalGauges } from './approval-gauges';

export const monitoring: Feature = { providers: [ApprovalGauges] };
