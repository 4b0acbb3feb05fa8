import type { Outcome } from '../declaration';
import { gist } from '../gist';

const YES =
  'y|yes|yeah|yea|yep|yup|aye|sure|sure thing|ok|okay|alright|all right|true|1|on|correct|right|' +
  'confirm|confirmed|i confirm|agree|agreed|i agree|approve|approved|accept|i accept|of course|' +
  'absolutely|definitely|certainly|affirmative|go ahead|go for it|do it|please do|proceed|' +
  'sounds good|looks good|fine|i do|it is|👍|✅';
const NO =
  'n|no|nope|nah|false|0|off|never|negative|no way|not now|not yet|not really|not at all|' +
  "(?:of course|absolutely|definitely|certainly|rather|i'd rather) not|(?:i )?(?:don't|do not)|" +
  "(?:don't|do not) do it|cancel(?: it)?|never mind|stop|decline|declined|reject|rejected|deny|denied|disagree|" +
  'i disagree|incorrect|wrong|👎|❌';

/** Every part must say the same: "yes, go ahead" is a yes, and "yes, but later" is neither. */
function saysOnly(forms: string, words: string): boolean {
  const form = new RegExp(`^(?:that's )?(?:${forms})$`);
  const run = new RegExp(`^(?:${forms.split('|', 2)[1]}) (?:${forms})$`);
  return words.split(/ ?[,.!;]+ ?/).every((part) => form.test(part) || run.test(part));
}

export function readBoolean(text: string): Outcome {
  const words = /^please do\W*$/i.test(text)
    ? 'yes'
    : gist(text).replace(/\p{Emoji_Modifier}/gu, '');
  // "0.0" and "1,1" are not a word said twice.
  if (!/\d./.test(words)) {
    if (saysOnly(YES, words)) return { value: true };
    if (saysOnly(NO, words)) return { value: false };
  }
  return { problem: 'Answer yes or no.' };
}
