import type { Feature } from '@playbus/service';
import { serveMcp } from './mcp-route';
import { OwnApi } from './own-api';

export const mcp: Feature = { providers: [OwnApi], serve: serveMcp };
