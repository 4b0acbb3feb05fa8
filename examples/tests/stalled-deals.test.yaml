name: Only stalled deals are nudged, and never a contact who opted out
definition: Nudge stalled deals
now: 2027-03-15T07:00:00Z
tick: true
entities:
  - { id: c1, profileSlug: contact, properties: { email: yard@example.com } }
  - { id: c2, profileSlug: contact, properties: { email: mill@example.com } }
  - { profileSlug: do_not_contact, properties: { email: Mill@example.com } }
  - { profileSlug: deal, createdAt: 2027-03-01, properties: { stage: proposal, contact_id: c1 } }
  - { profileSlug: deal, createdAt: 2027-03-02, properties: { stage: proposal, contact_id: c1 } }
  - { profileSlug: deal, createdAt: 2027-03-03, properties: { stage: proposal, contact_id: c2 } }
  - { profileSlug: deal, createdAt: 2027-03-14, properties: { stage: proposal, contact_id: c1 } }
expect:
  actions:
    - { decision: propose, recipients: [yard@example.com] }
    - { decision: deny, code: rate_limited }
    - { decision: deny, code: recipient_excluded }
