import type { Feature } from '@playbus/service';
import { serveConsole } from './serve-console';

export const webConsole: Feature = { serve: serveConsole };
