# Only the default limit holds for each recipient. Simulate it to see one customer's bad day.
#
#   playbus simulate "Ask for another card"
name: Ask for another card
description: Drafts an email to the customer whenever a payment fails.
trigger: { type: event, event: payment.failed }
templates:
  card_declined:
    subject: The payment for order {{ number }} did not go through
    body: We could not collect {{ amount }} for order {{ number }}. Could you try another card?
steps:
  - tool: draft_for_approval
    template: card_declined
    recipient: '{{ trigger.payload.data.email }}'
    reasoning: 'The bank answered: {{ trigger.payload.data.reason }}.'
    context:
      number: '{{ trigger.payload.data.number }}'
      amount: '{{ trigger.payload.data.amount }}'
