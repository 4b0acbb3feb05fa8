// Zod tries `new Function` as it builds its first schema, which the content security policy reports.
// It reads this global when it loads, so it need not be in the first bundle.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
