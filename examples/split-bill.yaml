# A playbook with steps, started by hand.
#
#   playbus playbook run "Split a bill" --param total=180 --param people=4 --watch
kind: playbook
name: Split a bill
description: Works out each person's share and tells the playbook's owner.
params:
  - { name: total, type: number, required: true, description: The whole bill. }
  - { name: people, type: number, default: 2, description: How many share it. }
flowDefinition:
  nodes:
    - id: share
      type: compute
      data: { operation: divide, left: '{{ total }}', right: '{{ people }}' }
    - id: tell
      type: output
      data:
        outputType: notification
        config:
          title: A bill was split
          body: 'Each of {{ people }} pays {{ steps.share.output.result }}.'
  edges:
    - { id: e1, source: share, target: tell }
