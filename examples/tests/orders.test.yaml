#   playbus test examples
name: A large order is recorded with its points
definition: Reward a large order
event: { type: order.paid, data: { number: A-7, customer: Harbour Café, total: 600 } }
expect:
  actions:
    - { verb: entity.create, args: { title: Order A-7, properties: { points: 1200 } } }
    - { verb: notification.create, args: { title: Large order from Harbour Café } }
---
name: A small order earns nothing
definition: Reward a large order
event: { type: order.paid, data: { total: 499 } }
expect: { status: completed, actions: [] }
---
name: A very large order is followed up
definition: Follow up a very large order
entities: [{ id: o1, profileSlug: order, properties: { customer: Harbour Café, total: 2500 } }]
change: { on: create, id: o1 }
expect:
  actions: [{ verb: playbook.run, args: { params: { customer: Harbour Café } } }]
---
name: The goal names the customer
definition: Thank a customer
params: { customer: Harbour Café }
expect:
  status: waiting
  message: Write to Harbour Café, thank them for their order and ask how it arrived.
---
name: Two people share a bill unless told otherwise
definition: Split a bill
params: { total: 90 }
expect:
  actions: [{ args: { body: Each of 2 pays 45. } }]
---
name: A failed payment gets a draft
definition: Ask for another card
event:
  type: payment.failed
  data: { number: A-7, amount: 60, email: cafe@example.com, reason: expired }
expect:
  actions: [{ verb: email.send, decision: propose, recipients: [cafe@example.com] }]
