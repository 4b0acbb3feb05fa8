# A change of data fires when a record starts to match, and not again at each later edit.
#
#   playbus simulate "Escalate an urgent ticket"
name: Escalate an urgent ticket
description: Opens a task and tells the owner when an open ticket becomes urgent.
trigger:
  { type: data_change, collection: tickets, where: "priority = 'urgent' AND status = 'open'" }
steps:
  - tool: create_task
    title: 'Answer within the hour: {{ trigger.record.title }}'
    due_date: '{{ today }}'
  - tool: notify_user
    title: A ticket is urgent
    body: '{{ trigger.record.title }}, from {{ trigger.record.email }}'
