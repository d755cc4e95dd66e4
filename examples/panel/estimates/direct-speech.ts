import type { Phrase } from '../../shared/reading/phrase.js';
import { AUXILIARY, IDEAS, PEOPLE, RANK, WH, wordsOf } from './vocabulary.js';

const HOW_MANY = '[how many of?, what percentage|share|proportion of]';
const THEM = `most? #Crowd|${PEOPLE}|they|you, anyone`;
const PAST = '#PastTense|#Participle|been|done|seen|had|did|left|quit';
const YOURS = new Map(Object.entries({ they: 'you', their: 'your', themselves: 'yourself' }));

/** "Ratings of the menu" asks people to rate it, and "their favourite bread" what that is. */
const IMPLIED = {
  'what do you think of':
    'their|some? honest|written|open-ended? feedback|thought|opinion|view on|about|of',
  rate: 'a? #Scale|star? rating|ratings #Scale? of|for|on',
  'how satisfied are you with': 'their|customer? satisfaction with',
  rank: 'a? ranking|rankings of, a ranked list of',
  'rank these from best to': 'best to',
  'tell us': 'tell me',
  'which is the best': 'the? best',
  'what is your preferred': 'their preferred',
  'suggest ideas for': `some|any? ${IDEAS} for|on`,
  'what is your favourite': 'their? favourite|fav',
  'what is your favorite': 'their? favorite',
};

/** Turns "would 80 people buy it" into "would you buy it". "Should people pay?" is of everyone. */
export function toSecondPerson(question: Phrase): string {
  const [opening, rest] = question.around(THEM);
  const isSubject = opening.ends(`${AUXILIARY} not?`) && !question.has('they|you|should|anyone');
  if (rest && isSubject) return `${opening.text} you ${yours(rest)}`;
  return spelledOut(question).text;
}

/** Turns "whether they would buy it", which follows this frame, into "would you buy it". */
export function toDirectSpeech(reported: Phrase, frame: Phrase): string {
  // In "20 ideas for a name", the number of people has taken the noun.
  const [noun = ''] =
    /(?:(?:idea|suggestion|tip|rating|ranking)s|vote)(?: \w+)?$/.exec(frame.text) ?? [];
  const isNamed = !reported.starts(`${WH}|${AUXILIARY}|whether|if`);
  const words = spelledOut(wordsOf(`${isNamed ? noun : ''} ${reported.text}`));
  // To learn "how many people use it", each is asked whether they do.
  const counts = words.starts(`${HOW_MANY} #Crowd|${PEOPLE}`);
  const whether = words.lead(counts ? HOW_MANY : 'whether|if [or not]?');
  const [opening, rest] = words.around(THEM);
  if (whether) {
    const isAboutThem = rest && opening.isRead && !words.starts(`${PEOPLE} should`);
    return isAboutThem ? inverted('', rest) : `tell us whether ${yours(words)}`;
  }
  if (words.starts(AUXILIARY) || (rest && opening.ends(AUXILIARY))) return toSecondPerson(words);
  if (!words.starts(WH)) return yours(words);
  if (words.starts(`${WH} their`) && words.ends('be')) {
    return `${words.slice(0, 1).text} ${words.slice(-1).text} ${yours(words.slice(1, -1))}`;
  }
  // In "what makes people happy", they are not the subject.
  const isObject = opening.has(`${AUXILIARY}|make|say|show|if|that|gets|keeps|helps|stops|to|for`);
  if (rest && (!isObject || opening.starts('which of'))) return inverted(opening.text, rest);
  const isDirect = words.starts(`which|whose, ${WH} #Adverb? #Verb|be, ${WH} #Word ${AUXILIARY}`);
  return `${isDirect && !words.ends('be') ? '' : 'tell us '}${yours(words)}`;
}

function spelledOut(words: Phrase): Phrase {
  const [question, terms] = Object.entries(IMPLIED).find(([, each]) => words.starts(each)) ?? [];
  const rest = words.slice().trim(terms ?? '');
  // "Feedback on what they disliked" needs no other question.
  return !terms || rest.starts('what') ? rest : wordsOf(`${question} ${rest.text}`);
}

/** Changes "they" to "you", though not in "rank them by how fun they are". */
function yours(words: Phrase): string {
  const isRanking = words.has(`${RANK}|put`);
  if (isRanking && words.has('they be|seem|look|sound|taste|cost|matter')) return words.text;
  const each = words.words.map(({ key, text }) => (YOURS.has(key) ? ` ${YOURS.get(key)}` : text));
  const text = each
    .join('')
    .trim()
    .replace(/^(how .+ to) people\b/i, '$1 you');
  // In "what annoys them", those who answer are the object.
  return !words.has(`they|you|${RANK}|put`) && (words.starts(WH) || words.ends('for|to them'))
    ? text.replace(/\bthem\b/, 'you')
    : text;
}

/** Puts the verb of "(they) would buy it" before its subject. */
function inverted(opening: string, predicate: Phrase): string {
  const rest = predicate.slice();
  const isPerfect = /^['’]ve/.test(rest.text) || rest.starts(`have #Adverb? ${PAST}|ever|never`);
  const isMainVerb = rest.starts('have|do') && !rest.starts('have|do not') && !isPerfect;
  const verb = isMainVerb ? undefined : rest.lead(AUXILIARY);
  // "Why did you stop" would need the verb's plain form. This wording keeps the verb as it is.
  if (!verb && rest.starts(`#Adverb|last|first|ever? ${PAST}, do or`)) {
    return `tell us ${opening || 'whether'} you ${yours(rest)}`;
  }
  // "Anyone reads" becomes "you read".
  const at = rest.starts('#Adverb|still') ? 1 : 0;
  const word = rest.words[at];
  if (!verb && word && [`${word.names[1]}s`, 'has'].includes(word.key)) {
    rest.words[at] = { ...word, text: ` ${word.names[1]}` };
  }
  // "Why don't you", but "why do you not".
  const negation = /^n['’]?t\b/.test(rest.text) ? rest.lead('not')!.text : '';
  return `${opening} ${verb?.words[0]!.key ?? 'do'}${negation} you ${yours(rest)}`;
}
