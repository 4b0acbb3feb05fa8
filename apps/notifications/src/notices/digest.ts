import type { Notification } from '@playbus/contracts';

export type Item = Pick<Notification, 'title' | 'body' | 'link'>;

/** One notice in full, or the titles of several. Its links only ever lead to a page to read. */
export function digest(
  items: Item[],
  publicUrl: string | undefined,
): { subject: string; body: string } {
  const linkTo = ({ link }: Item): string => (publicUrl && link ? `\n${publicUrl}${link}` : '');
  const [only] = items;
  if (only && items.length === 1) return { subject: only.title, body: only.body + linkTo(only) };
  const lines = items.map((item) => `- ${item.title}${linkTo(item)}`);
  return {
    subject: `${items.length} new notices in Playbus`,
    body: `${lines.join('\n')}\n\nTo see what waits for you: playbus inbox list`,
  };
}

/** Keeps users' text from becoming a mention or a link with a false label. */
export function slackText({ subject, body }: { subject: string; body: string }): string {
  return `${subject}\n${body}`
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}
