import type { WebhookScheme } from '@playbus/contracts';
import { github } from './github';
import { hmac } from './hmac';
import type { Scheme } from './scheme';
import { slack } from './slack';
import { standard } from './standard';
import { stripe } from './stripe';

export const SCHEMES: Record<WebhookScheme, Scheme> = { hmac, github, stripe, slack, standard };
