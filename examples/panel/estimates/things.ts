import type { Thing } from '../../shared/reading/clauses.js';
import { OPENING, WISH } from '../../shared/reading/courtesies.js';
import type { Phrase } from '../../shared/reading/phrase.js';
import { PEOPLE } from './direct-speech.js';

const ANSWERS =
  'answer|response|reply|opinion|vote|rating|idea|suggestion|tip|ranking|rankings|person';
const PICK = 'pick|select|choose|tick|check|mark';
const MINUTES = { 1: 'minute|min', 60: 'hour', 1440: 'day', 10080: 'week' };
const END = '[( [#Word|#Comma]* ), =|-|:|be|mean|for [#Word|#Quoted]*]';
const ENDS = /1 ?(?:[=:(–-]|\w+) ?(.+?)\)?,? (?:and |to )?5 ?(?:[=:(–-]|\w+) ?(.+?)\)?$/;

const number = (words: Phrase): number | undefined => words.value('#Number');

/** The number of people, the scale and the deadline, wherever a goal gives them. */
// prettier-ignore
export const THINGS: Thing[] = [
  ['Crowd', `[about|around|roughly, at least]? #Number [of them, [of our|my]? written|honest|more|random|real? ${PEOPLE}|${ANSWERS}],
    [n, sample|panel size?, number of ${PEOPLE}|${ANSWERS}] of|be|=|:? #Number, respondents|people|responses|participants : #Number`, number],
  ['Scale', `where|with? 1 ${END} #Comma? and|to? 5 ${END}`, ({ text }) => ENDS.exec(text.replace(/["“”]/g, ''))?.slice(1)],
  ['Scale', '[1|one to|-|through, between 1|one and, out of] 5|five stars?, 5|five -? point, five-point|likert', () => []],
  ['Amount', '#Number or more|less|fewer|over|under|older|younger|above|below', ({ text }) => (/^one|^1 /i.test(text) ? undefined : true)],
  ['Many', `${PICK}? all|any that|which apply|work|fit`, () => true],
  ['Deadline', `[close it|this? after|in, open|run it|this? for] #Number|a|an ${Object.values(MINUTES).join('|')}`,
    (words) => (number(words) ?? 1) * Number(words.choose(MINUTES))],
];

/** How a goal names the kind of answer, apart from its question. */
export const KINDS = {
  multiple_choice: `#Many|multi|multi-select|multiselect|multi-answer|select-all|checkbox|several|many, more than one|1, one or more,
    multiple [answer|option|selection|select|pick, choices], ${PICK} all|any|multiple number?`,
  ranking: 'rank|ranking',
  scale: '#Scale|scale|rate|rating',
  yes_no: 'yes or|/ no, yes/no|y/n|yes-no|yes-or-no',
  free_text:
    'free|open|written text|ended|response|answer|question, free-text|open-ended|freeform|own|write, short text|answer, them type',
  single_choice: `single|single-choice|single-select|single-answer, one answer|choice|option, ${PICK} only|just? one`,
};

const ASK = `ask|poll|survey|find|check|test|see|know|learn|hear|understand|wonder|curious|help|get|collect|gather|have|let,
  invite|estimate|price|brainstorm|validate|a/b|measure|gauge|run|create|make|draft|conduct|build|launch|quiz|canvass|determine|settle, set|price up, figure|work|sound out, ask around and?`;
const A_POLL = `a|an|the? [new|quick|short|simple|ranking|rating|scale|checkbox|multiple|single|choice|open|free|text|#Scale,
  single-choice|single-answer|multiple-choice|multi-select|select-all|${KINDS.yes_no}, open-ended|free-text]* poll|survey|question|vote|argument|debate`;

/** How a goal begins if it says that something is to be asked. */
export const FRAMED = `${ASK}, ${WISH}, can|could|would|will you|we|i mind|please? [${ASK}, tell|do], i|we would? be? wonder|curious|try|interested,
  how|what much? would|do|will it cost, tell|give me|us, put this|that|it to, my|the user|boss|client|customer|team|manager [want|need|ask|request, would like],
  take|start|do? ${A_POLL}, [for, can|could]? #Crowd, any thought|idea|suggestion`;
/** The words of that frame, which say nothing of the question. */
export const FRAME = `${OPENING}, ${FRAMED}, #Scale|${PEOPLE}|out|from|with|to|on|about|for|me|us|just|them, a|an|the? cost|price|quote|estimate of|for?,
  's opinion|view|thought, feedback from, a sample|group|panel of, the panel, of #Crowd, that ask, to say|tell|answer us|me?, a? simple|quick? [${KINDS.yes_no}], any`;
/** The words of a clause that only says how to ask, such as "40 answers is enough". */
export const ASIDE = `${FRAME}, ${Object.values(KINDS).join()}, #Deadline|${PICK}|${ANSWERS}|option|choice|multiple|word|text|amount|star,
  a|an|the|it|this|that|i|we|you|they|their|your|be|only|of|in|as|also|all|each|per|:|(|)|=, like|want|apply|keep|leave|send|use|allow|aim,
  ideally|max|goal|sample|item|total|target|written|short|simple|where|type|format|enough|plenty|fine|possible|good|welcome|can|may|should|will|would|do`;
