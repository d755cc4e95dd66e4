import { Phrase } from '../../shared/reading/phrase.js';

export const WH = 'which|what|who|why|how|where|when';
export const AUXILIARY = `do|be|would|will|can|could|should|have|ca|wo`;
export const PEOPLE = 'people|everyone|folks|respondents|participants|customers|users|voters';
export const HOW_MANY = '[how many of?, what percentage|share|proportion|fraction of]';
const THEM = `most? #Crowd|${PEOPLE}|they|you|anyone`;

/** Changes the person of a question's words from "they" to "you". */
function yours({ words }: Phrase): string {
  const changed: Record<string, string> = { they: 'you', their: 'your', themselves: 'yourself' };
  const each = words.map(({ key, text }) =>
    Object.hasOwn(changed, key) ? ` ${changed[key]}` : text,
  );
  return each.join('').trim();
}

/** To learn "how many people use it", each is asked whether they do. */
function takeHowMany(words: Phrase): Phrase | undefined {
  return words.starts(`${HOW_MANY} #Crowd|${PEOPLE}`) ? words.lead(HOW_MANY) : undefined;
}

/** Turns "would 80 people buy it" into "would you buy it". */
export function toSecondPerson(question: Phrase): string {
  const words = question.slice();
  const rest = !words.has('they|you') && words.cut(THEM);
  return rest && words.slice().trail(`${AUXILIARY} not?`)
    ? `${words.text} you ${yours(rest)}`
    : question.text;
}

/** Turns "whether they would buy it" into "would you buy it". */
export function toDirectSpeech(reported: Phrase): string {
  const words = reported.slice();
  const whether = words.lead('whether|if or? not?') ?? takeHowMany(words);
  if (!whether && !words.starts(WH))
    return words.starts(AUXILIARY) ? toSecondPerson(words) : yours(words);
  if (words.starts('what|who|where|which their') && words.slice(-1).is('be')) {
    return `${words.lead(WH)!.text} ${words.trail('be')!.text} ${yours(words)}`;
  }
  const at = words.indexOf(THEM);
  const opening = words.slice(0, at);
  // In "what makes people happy", they are not the subject.
  const isObject = opening.has(`${AUXILIARY}|make|say|show|suggest|if|that|gets|keeps|helps|stops`);
  if (at < 0 || (whether ? at > 0 : isObject && !opening.starts('which of'))) {
    const isInverted = `which, ${WH} #Verb, ${WH} #Noun|#Adjective|many|much|often ${AUXILIARY}|people`;
    if (!whether && words.starts(isInverted)) return toSecondPerson(reported);
    return `tell us ${whether ? 'whether ' : ''}${yours(words).replace(/\b(to|for) people$/, '$1 you')}`;
  }
  const rest = words.cut(THEM)!;
  if (words.slice(-1).is(AUXILIARY)) return `${words.text} you ${yours(rest)}`;
  const isMainVerb =
    rest.starts('have|do') && !rest.starts('have ever|never|#PastTense, have|do not');
  const verb = isMainVerb ? undefined : rest.lead(`${AUXILIARY} not?`);
  const [first] = rest.words;
  // "Why did you stop" would need the verb's plain form. This wording keeps the verb as it is.
  if (!verb && (!first || rest.starts('#Adverb|last|first? #PastTense|left|quit'))) {
    return `tell us ${words.text || 'whether'} you ${yours(rest)}`;
  }
  if (!verb && first!.key === `${first!.names[1]}s`)
    rest.words[0] = { ...first!, text: first!.names[1]! };
  const said = verb?.has('not') ? verb.text : (verb?.words[0]!.key ?? 'do');
  return `${words.text} ${said.replace(/^is$/, 'are').replace(/^has$/, 'have')} you ${yours(rest)}`.trim();
}
