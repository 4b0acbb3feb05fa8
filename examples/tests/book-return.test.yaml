name: An answer that is no order number is asked for again
definition: Book a return
answers: { order: [the blue one, It was H-1204], reason: damaged }
expect:
  variables: { order: H-1204, reason: Damaged }
  actions: [{ verb: entity.create, args: { title: 'Collect order H-1204: Damaged' } }]
