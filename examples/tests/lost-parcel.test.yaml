name: A parcel that moves is left alone
definition: Trace a parcel
answers: { parcel: It is PX-204817 }
mocks: { scan: { output: { depot: Leeds, idle_days: 1 } } }
expect:
  message: PX-204817 is on its way, and was last seen in Leeds.
  actions: []
---
name: A claim for a stuck parcel waits for approval
definition: Trace a parcel
params: { parcel: PX-204817 }
mocks: { scan: { output: { depot: Leeds, idle_days: 9 } } }
expect:
  actions:
    - { verb: claim_parcel, decision: propose }
