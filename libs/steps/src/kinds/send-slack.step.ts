import { sendSlack as send } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { blocks, lacking, needs, templateFields } from '../fields/message';
import { identifier, text } from '../fields/values';

export const sendSlack = defineStep({
  type: 'send_slack',
  summary: 'Post a message to Slack.',
  fields: {
    channel: identifier('A channel, such as `"#sales"`, or the id of a channel or a user.'),
    text: optional(
      text("Values are escaped, so that none mentions anyone. Default: the template's.", 'slack'),
    ),
    blocks: optional(blocks),
    thread_ts: optional(identifier('The message to answer, as text.')),
    ...templateFields({ body: 'text', escaping: 'slack' }),
  },
  aliases: { recipient: 'channel', message: 'text', template_id: 'template' },
  output: { status: '`sent`.', channel: "The channel's id.", ts: "The message's id." },
  check(source, report) {
    if (source.blocks === undefined) needs('text')(source, report);
  },
  performs: send,
  plan({ channel, text: written, blocks, thread_ts: threadTs, template }) {
    const text = written ?? (template ? template.message?.body : '');
    if (text === undefined) return lacking('text', template);
    return perform(send, { channel, text, blocks, threadTs });
  },
  finish: ({ channel, ts }: { channel: string; ts: string }) =>
    done({ status: 'sent', channel, ts }),
  mock: ({ channel }) => ({ channel, ts: '0.0' }),
});
