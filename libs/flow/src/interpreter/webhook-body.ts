import { isJsonObject, type JsonObject, WEBHOOK_RECEIVED } from '@playbus/contracts';

/**
 * Adds the other names under which a flow reads a webhook's body. They are added in memory, so that
 * a run stores the body once.
 */
export function withWebhookBody(trigger: JsonObject): JsonObject {
  const { payload } = trigger;
  const isWebhook = isJsonObject(payload) && payload.eventType === WEBHOOK_RECEIVED;
  if (!isWebhook || !isJsonObject(payload.data)) return trigger;
  const { scheme, sourceId = null, payload: body = null } = payload.data;
  const stripeData = scheme === 'stripe' && isJsonObject(body) ? body.data : undefined;
  return {
    ...trigger,
    payload: { ...payload, type: 'webhook', webhookSubscriptionId: sourceId, body },
    body: (isJsonObject(stripeData) ? stripeData.object : undefined) ?? body,
  };
}
