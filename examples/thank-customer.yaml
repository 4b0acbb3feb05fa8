# A playbook with a goal and no steps is work for someone: its run opens a session and waits.
kind: playbook
name: Thank a customer
goalTemplate: Write to {customer}, thank them for their order and ask how it arrived.
params:
  - { name: customer, type: text, required: true, description: Who placed the order. }
---
# A change to a record is an event too, so one automation can follow from another.
kind: automation
name: Follow up a very large order
description: Opens a session to thank the customer for each recorded order of 2,000 or more.
status: active
triggerType: event
triggerConfig:
  eventPattern: entity.create.completed
  filters:
    profileSlug: order
    total: { $gte: 2000 }
flowDefinition:
  nodes:
    - id: recorded
      type: trigger
      data: { triggerType: event }
    - id: thank
      type: playbook_run
      data:
        playbookName: Thank a customer
        paramsMapping: { customer: '{{ trigger.payload.data.customer }}' }
  edges:
    - { id: e1, source: recorded, target: thank }
