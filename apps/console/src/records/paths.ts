export function recordPath(id: string): string {
  return `/records/${encodeURIComponent(id)}`;
}

export function kindPath(kind: string): string {
  return `/records?${new URLSearchParams({ kind })}`;
}
