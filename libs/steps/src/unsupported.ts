const OUT_OF_SCOPE = new Set(['command', 'messages_query', 'record_observation']);

/** Why Playbus refuses a step that the formats it reads do have. */
export function whyUnsupported(name: string): string | undefined {
  return OUT_OF_SCOPE.has(name) ? `Playbus does not support "${name}" steps.` : undefined;
}
