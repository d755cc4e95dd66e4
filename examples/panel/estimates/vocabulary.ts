import { clausesOf, type Thing } from '../../shared/reading/clauses.js';
import { Phrase } from '../../shared/reading/phrase.js';

export const WH = 'which|what|who|whose|why|how|where|when';
export const AUXILIARY = 'do|be|would|will|can|could|should|shall|have|ca|wo';
export const PEOPLE = 'people|everyone|folks|respondents|participants|customers|users|voters';
export const GROUPS = 'men|women|adults|kids|teens|teenagers|students|parents|seniors|locals|staff';
export const ANSWERS = 'answer|response|reply|opinion|vote|rating|ranking|rankings|person|heads';
export const IDEAS = 'idea|suggestion|tip|reaction|thought';
export const OR = 'or|vs|versus|v';
export const PICK = 'pick|select|choose|tick|check|mark|indicate';
export const RANK = 'rank|order|sort|arrange|prioritise|prioritize|rank-order';

const MINUTES = { 1: 'minute|min', 60: 'hour', 1440: 'day', 10080: 'week' };
const DEADLINE = `[close|closing|end [it|this, the poll|survey]? after|in, open|run it|this? for]
  #Number|a|an ${Object.values(MINUTES).join('|')}`;
const CROWD = `[about|around|roughly, at least]? #Number [of them, [of our|my]?
    written|honest|more|random|real|short|quick|open-ended? ${PEOPLE}|${ANSWERS}|${IDEAS}],
  [n, sample|panel size?, number of ${PEOPLE}|${ANSWERS}] of|be|=|:? #Number,
  respondents|people|responses|participants :|= #Number`;
const FEW = `2|3|4|5|two|three|four|five answer|response|vote|${IDEAS}`;
const MANY = `all|any|everything that|which apply|work|fit, one or more, any number of answers,
  as many as [you|they like|want|wish, apply], [more than, not limited to] one|1 answer|option?`;
const END = '[( [#Word|#Comma]* ), =|-|:? [#Word|#Quoted]*]';
const ENDS = /1 ?(?:[=:(–-]|is|being|means|for)? ?(.+?)\)?,? (?:and |to )?5 ?(.+?)\)?$/;

/** The settings that a goal can give. Each becomes one word, so its commas cut nothing apart. */
export const THINGS: Thing[] = [
  ['Scale', `where|with? 1 ${END} #Comma? and|to? 5 ${END}`, endsIn],
  ['Scale', '[1|one to|-|through, between 1|one and, out of] 5|five stars?', () => []],
  ['Scale', '5|five -? point, five-point|likert, five-star scale|rating', () => []],
  ['Many', MANY, () => true],
  ['One', 'one answer|choice|option each?', () => true],
  ['Amount', '#Number [+, or more|less|fewer|over|under|older|younger|above|below]', () => true],
  ['Dish', 'fish and chips, mac|macaroni and cheese, salt and vinegar|pepper', () => true],
  // "Three answers" may be what each person is to give.
  ['Crowd', CROWD, (words) => (words.has(FEW) ? undefined : words.value('#Number'))],
  ['Deadline', DEADLINE, (words) => (words.value('#Number') ?? 1) * Number(words.choose(MINUTES))],
];

/** What 1 and 5 mean. A meaning that runs on may have swallowed an instruction. */
function endsIn({ text }: Phrase): string[] | undefined {
  const [, low, rest] = ENDS.exec(text.replace(/["“”]/g, '')) ?? [];
  const high = rest?.replace(/^(?:[=:(–-]|(?:is|being|means|for)\b) ?/, '');
  if (!low || !high || /^(?:to|-|–|and|or|through|out of)$/.test(low.trim())) return undefined;
  return /\b(?:and|or|then|but|how)\b/.test(high) ? undefined : [low, high];
}

/** Text as one phrase, with its things found. */
export function wordsOf(text: string): Phrase {
  return Phrase.of(...clausesOf(text, THINGS).flatMap(({ joint, words }) => [joint, words]));
}
