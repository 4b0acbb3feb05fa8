import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { Refusal } from '@playbus/contracts';
import { Principals } from '../edge/principals';

/** Only governance need be given the operator's key, so the gateway asks. */
export async function isOperator(app: NestFastifyApplication, key: string): Promise<boolean> {
  const principal = await app.get(Principals).find(key, undefined);
  return !(principal instanceof Refusal) && Boolean(principal.operator);
}
