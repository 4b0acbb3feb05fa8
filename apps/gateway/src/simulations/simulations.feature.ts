import type { Feature } from '@playbus/service';
import { SimulationsController } from './simulations.controller';

export const simulations: Feature = { controllers: [SimulationsController] };
