import type { Feature } from '@playbus/service';
import { PastController } from './past.controller';

export const simulations: Feature = { controllers: [PastController] };
