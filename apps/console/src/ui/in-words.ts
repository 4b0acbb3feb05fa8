/** `reply_to` and `replyTo` are both "Reply to". */
export function inWords(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]/g, ' ')
    .toLowerCase()
    .replace(/\b(url|sms|id|mcp|http)\b/g, (word) => word.toUpperCase())
    .replace(/^.|\bslack\b/g, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}
