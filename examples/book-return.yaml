# A playbook that asks. Start it from the + menu of the console's chat, or in a terminal:
#
#   playbus playbook run "Book a return"
name: Book a return
description: Asks which order is coming back and why, and opens a task for the warehouse.
variables:
  order: { type: code, pattern: '[A-Z]-\d{4}' }
  reason: { type: choice, options: [Damaged, Wrong item, No longer wanted] }
steps:
  - ask: Which order is coming back? Its number looks like H-1204.
    into: order
  - ask: Why is it coming back?
    into: reason
  - tool: create_task
    title: 'Collect order ${order}: ${reason}'
  - end: The return of ${order} is booked, and the warehouse has a task to collect it.
