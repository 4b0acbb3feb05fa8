name: The executor starts once the gate is approved
definition: Win back lost deals
mocks:
  pick:
    output: { deals: [{ title: New ovens, email: mill@example.com, why: Lost on timing }] }
expect:
  steps: { review: { status: completed }, write: { status: completed } }
  message: The contacts have been asked what would have changed their mind.
---
name: A rejected gate ends the run
definition: Win back lost deals
mocks:
  pick: { output: { deals: [{ title: New ovens, email: mill@example.com, why: Lost on timing }] } }
  review: { rejected: true }
expect: { status: rejected }
---
name: Nobody is asked to approve an empty list
definition: Win back lost deals
mocks: { pick: { output: { deals: [] } } }
expect: { message: No lost deal deserves a second try. }
