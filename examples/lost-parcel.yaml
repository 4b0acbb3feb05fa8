# A carrier's API as two verbs: one reads, and one writes and so waits for approval. The carrier is
# made up. Put yours in `baseUrl`, then:
#
#   playbus capability enable carrier
#   playbus playbook run "Trace a parcel" --param parcel=PX-204817
kind: capability
name: carrier
baseUrl: https://api.carrier.example/v1
verbs:
  - name: locate_parcel
    description: Say where a parcel was last scanned, and how many days ago.
    pathTemplate: /parcels/{{ code }}
    parameters: { code: string }
    responseShape: { scalar: { depot: last_scan.depot, idle_days: last_scan.age_days } }
  - name: claim_parcel
    description: Report a parcel as lost, and claim its value.
    method: POST
    pathTemplate: /claims
    parameters: { code: string }
---
name: Trace a parcel
description: Asks the carrier where a parcel is, and claims for one that has not moved for a week.
variables:
  parcel: { type: code, pattern: 'PX-\d{6}' }
steps:
  - ask: Which parcel? Its code looks like PX-204817.
    into: parcel
  - id: scan
    tool: locate_parcel
    code: ${parcel}
  - if: steps.scan.idle_days < 7
    then: [{ end: '${parcel} is on its way, and was last seen in {{ steps.scan.depot }}.' }]
  - id: claim
    tool: claim_parcel
    code: ${parcel}
  - end: ${parcel} has not moved for {{ steps.scan.idle_days }} days, so the carrier has our claim.
