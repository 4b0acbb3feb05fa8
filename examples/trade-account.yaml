# Work that people move through stages. Its sessions are on the console's board.
#
#   playbus playbook run "Open a trade account" --subject company-1
name: Open a trade account
description: Takes a company from its application to ordering on account, within a month.
goalTemplate: Have this company ready to order on account
subjectProfile: { profileSlug: company }
stages:
  - { key: applied, name: Applied, category: planned, goal: Collect the form and two references. }
  - key: checking
    name: Credit check
    category: started
    criteria:
      - key: creditworthy
        statement: The credit check is clear
        check: { kind: evidence, evidenceKey: credit }
  - { key: terms, name: Agreeing terms, category: started, gate: { kind: check } }
  - { key: on_hold, name: On hold, category: paused }
  - { key: trading, name: Trading, category: completed, gate: { kind: human } }
criteria:
  - { key: signed, statement: The terms are signed, check: { kind: human } }
  - { key: visited, statement: We have visited the shop, required: false, check: { kind: human } }
steps:
  - wait: 30d
  - end: The month for opening this account is over.
