# Two agents with a gate between them: one may only read, and the other may send five emails once a
# person has seen its plan. Without a model, each step waits in `playbus work list`.
#
#   playbus playbook run "Win back lost deals" --detach
name: Win back lost deals
description: Has an analyst pick the lost deals that deserve a second try, and writes to them once approved.
steps:
  - id: pick
    agent: analyst
    instructions: >-
      Of the deals that were lost in the last 30 days, pick up to five that deserve a second try.
      Give each one's contact, and say why.
    allowed_tools: [query, entity_read]
    output_variable: deals
    output_schema:
      type: array
      maxItems: 5
      items:
        type: object
        properties: { title: { type: string }, email: { type: string }, why: { type: string } }
        required: [title, email, why]
  - if: steps.pick.deals.length = 0
    then: [{ end: No lost deal deserves a second try. }]
  - id: review
    approve: Write to the contacts of these deals?
  - id: write
    agent: executor
    instructions: >-
      Send each contact a short email that asks what would have changed their mind. Offer no discount.
      {{ steps.pick.deals }}
    allowed_tools: [send_email]
    call_budget: 5
  - end: The contacts have been asked what would have changed their mind.
guardrails:
  rate_limit_per_recipient: 1/30_days
  exclude_recipients_in: [do_not_contact]
