import type { Feature } from '@playbus/service';
import { VerbDirectory } from './verb-directory';

export const capabilities: Feature = { providers: [VerbDirectory] };
