/** Each string is one unit's spellings. A number in one unit is wrong in another of its group. */
const MEASURES = [
  [
    'seconds?|secs?',
    'minutes?|mins?',
    'hours?|hrs?',
    'days?|nights?',
    'weeks?',
    'months?',
    'years?',
  ],
  ['grams?', 'kgs?|kilos?|kilograms?', 'lbs?', 'ounces?|oz', 'tons?|tonnes?'],
  ['mm', 'cm', 'met(?:er|re)s?', 'km|kilomet(?:er|re)s?', 'inch(?:es)?', 'feet|foot|ft', 'miles?'],
  ['ml', 'lit(?:er|re)s?', 'gallons?'],
].map((group) => group.map((spellings) => new RegExp(`\\b(?:${spellings})\\b`, 'i')));

/** Words after a number that change how much it is. */
const CHANGES_AMOUNT =
  /^(?:dozen|gross|grand|hundred|thou|thousand|[mb]il+|m[in]l?|mio|[a-z]+illion|bn|lakh|lac|crore|cent|pence|pennie|percent|pct|half|halve|third|quarter|(?!month)[a-z]+th|less|fewer|more|plus|minus|negative|max|min|top|ish|or|not|perhap|thereabout|squared|pair|[ap]m)s?$/;
/** What is counted is a plural, but for these. Any other word may be one that matters. */
const NO_PLURAL =
  /^(?:people|children|men|women|staff|pax|each|total|only|exactly|euro|dollar|pound|quid|yen|yuan|kr|kronor|kroner)$/;

/** Whether the word after these digits only says what they count. */
export function isUnit(word: string, digits: string): boolean {
  if (CHANGES_AMOUNT.test(word)) return false;
  const isMeasure = MEASURES.flat().some((unit) => unit.test(word));
  return isMeasure || digits === '1' || word.endsWith('s') || NO_PLURAL.test(word);
}

/** The unit that the question asks for, if the answer is in another: days, for "two weeks". */
export function otherUnitAsked(word: string, question: string): string | undefined {
  const group = MEASURES.find((units) => units.some((unit) => unit.test(word))) ?? [];
  if (group.some((unit) => unit.test(word) && unit.test(question))) return undefined;
  const asked = [...question.matchAll(/\b(?:how many|number of|in) (\w+)|\((\w+)\)/gi)];
  return asked
    .map(([, spoken, bracketed]) => spoken ?? bracketed ?? '')
    .find((named) => group.some((unit) => unit.test(named)));
}
