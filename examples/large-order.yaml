# An event from your shop becomes a record, loyalty points and a notification.
#
#   playbus events publish order.paid '{"number": "A-1043", "customer": "Ilse Brandt", "total": 720}'
kind: automation
name: Reward a large order
description: Records each paid order of 500 or more, with the points that it earns.
status: active
triggerType: event
triggerConfig:
  eventPattern: order.paid
flowDefinition:
  nodes:
    - id: paid
      type: trigger
      data: { triggerType: event }
    - id: is_large
      type: condition
      data: { expression: trigger.payload.data.total >= 500 }
    - id: points
      type: compute
      data: { operation: multiply, left: '{{ trigger.payload.data.total }}', right: 2 }
    - id: record
      type: output
      data:
        outputType: entity_create
        config:
          profileSlug: order
          title: 'Order {{ trigger.payload.data.number }}'
          properties:
            customer: '{{ trigger.payload.data.customer }}'
            total: '{{ trigger.payload.data.total }}'
            points: '{{ steps.points.output.result }}'
    - id: tell
      type: output
      data:
        outputType: notification
        config:
          title: 'Large order from {{ trigger.payload.data.customer }}'
          body: 'Order {{ trigger.payload.data.number }} earned {{ steps.points.output.result }} points.'
  edges:
    - { id: e1, source: paid, target: is_large }
    - { id: e2, source: is_large, sourceHandle: 'yes', target: points }
    - { id: e3, source: points, target: record }
    - { id: e4, source: record, target: tell }
