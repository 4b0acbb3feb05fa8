name: An account's session ends when its month is over
definition: Open a trade account
entities: [{ id: c1, profileSlug: company, title: Harbour Café }]
subjectId: c1
expect: { status: completed, message: The month for opening this account is over. }
