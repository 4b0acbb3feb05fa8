name: A ticket that becomes urgent gets a task
definition: Escalate an urgent ticket
entities:
  - id: t1
    profileSlug: ticket
    title: No hot water
    properties: { status: open, priority: low, email: yard@example.com }
change: { on: update, id: t1, set: { priority: urgent } }
expect:
  actions:
    - { verb: entity.create, args: { title: 'Answer within the hour: No hot water' } }
    - { verb: notification.create }
---
name: A later edit does not escalate it again
definition: Escalate an urgent ticket
entities: [{ id: t1, profileSlug: ticket, properties: { status: open, priority: urgent } }]
change: { on: update, id: t1, set: { room: 4 } }
expect: { fired: false }
