# Each weekday morning, a draft for every open deal that has not moved for a week.
#
#   playbus simulate "Nudge stalled deals"
name: Nudge stalled deals
description: Drafts a message to the contact of each deal that has stayed a week in its stage.
trigger: { type: schedule, cron: 0 8 * * mon-fri, timezone: UTC }
templates:
  still_interested:
    subject: Shall we pick up {{ name }} again?
    body: Hello {{ contact }}, is there anything that you still need from us to decide on {{ name }}?
steps:
  - id: stalled
    tool: query_collection
    collection: deals
    filter: stage IN ('qualified', 'proposal', 'negotiation') AND days_since_stage_changed_at >= 7
  - id: people
    tool: query_collection
    collection: contacts
    filter: id IN {{ steps.stalled.deals[*].contact_id }}
  - tool: draft_for_approval
    template: still_interested
    recipient: '{{ steps.people.contact.email }}'
    reasoning: The deal has been in the stage {{ steps.stalled.deal.stage }} for a week or more.
    context:
      name: '{{ steps.stalled.deal.title }}'
      contact: '{{ steps.people.contact.title }}'
guardrails:
  rate_limit_per_recipient: 1/2_weeks
  exclude_recipients_in: [do_not_contact]
