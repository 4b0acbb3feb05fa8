import type { Feature } from '@playbus/service';
import { ProposalCountsController } from './proposal-counts.controller';

export const stats: Feature = { controllers: [ProposalCountsController] };
