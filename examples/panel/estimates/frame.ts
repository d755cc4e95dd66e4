// The frame is the words around a question: that it is to be asked, of how many, and how.

import { GREETING, OPENING, PLEASE, THANKS, WISH } from '../../shared/reading/courtesies.js';
import { Phrase } from '../../shared/reading/phrase.js';
import { ANSWERS, PEOPLE, PICK } from './vocabulary.js';

/** How a frame names each kind of answer. */
const KINDS = {
  multiple_choice: `#Many|multi|multi-select|multiselect|multi-answer|checkbox|checkboxes|several,
    select-all|select-all-that-apply|multiple-answer, ${PICK} all|any|multiple|many number?,
    multiple answer|option|selection|select|pick|choices|response, allow multiple, tick the? boxes`,
  ranking: 'rank|ranking|rankings|ranked, put them|these in order',
  scale: '#Scale|scale|rate|rating',
  yes_no: 'yes or|/ no, yes/no|y/n|yes-no|yes-or-no',
  free_text: `free|open|written|short text|ended|response|answer|question, own words|answer|answers,
    free-text|free_text|open-ended|freeform, them|people|they type|write, freely,
    in a sentence [or two]?, no fixed|set options`,
  single_choice: `#One|single-choice|single_choice|single-select|single-answer,
    single choice|answer|select, ${PICK} only|just? one|1`,
};

/** A type of question, or the choice between Yes and No. */
export type Kind = keyof typeof KINDS;

const SETTINGS = `#Crowd|#Deadline|multiple_choice, ${Object.values(KINDS).join()}`;

const ASK = `ask|poll|survey|find|check|test|see|know|learn|hear|understand|wonder|curious|help|get,
  collect|gather|have|let|invite|estimate|a/b|measure|gauge|run|create|make|draft|conduct|launch,
  determine|settle|discover|vote|brainstorm, set|price up, figure|work out, ask around and?,
  tell|give me|us, put this|that|it? to`;
const A_POLL = `a|an|the|this? [new|quick|short|simple|multiple|choice|multiple-choice|preference,
  ${SETTINGS}]* poll|survey|question|vote|argument|debate|check`;
const A_WISH = `${WISH}, let 's, i|we would? be? wonder|curious|try|trying|interested|hope|keen in?,
  my|the|our user|boss|client|customer|team|manager [want|need, be? ask, would like], i be after`;
const A_PRICE =
  'how|what much? would|do|will it cost|be, a|an|the? cost|price|quote|estimate of|for';
const REQUEST = `#Crowd|${PEOPLE}|ask|poll|survey, find out, tell|help me|us`;

/** How a frame begins. */
export const FRAMED = `${ASK}, ${A_WISH}, ${A_PRICE}, take|start|do|price? ${A_POLL}, quick one,
  can|could|would|will you|we|i mind|please? [${ASK}], for|can|could? #Crowd`;
const FRAME = `${OPENING}, ${FRAMED}, ${PEOPLE}|out|from|with|to|on|about|for|me|us|just|them|'s,
  among, a sample|group|panel of, the panel, of #Crowd, that ask,
  say|tell|answer|indicate|decide us|me?, and see|ask|have|get|find, if you could,
  a quick? read|sense|feel, like #Crowd, test these|our|my? #Number #Plural,
  a? simple|quick? [${KINDS.yes_no}], where people|they can`;
/** These begin a question, although their first words could be part of a frame. */
const NO_FRAME = `has|had|did|does|getting|making|finding|having, have you|we|your, to what,
  have ${PEOPLE} ever? #PastTense, check|indicate all|any|every|each, tell us|me about|all, make up,
  from #Adjective|most|least|best|#Scale, on a #Scale|scale, vote|decide between,
  vote for|on the|our|either`;
const FILLER = `${FRAME}, ${SETTINGS}, ${PICK}|${ANSWERS}|option|choice|multiple|word|amount|star,
  a|an|the|it|this|that|these|i|we|you|they|their|your|be|only|of|in|as|also|all|per|=|like,
  apply|keep|leave|send|use|allow|aim|ideally|max|goal|sample|total|target|where|type|format|text,
  enough|plenty|fine|possible|good|welcome|can|may|should|will|would|do|box|based|style|one|yes,
  selection|everything|please|here|following|short|written|able|ok|okay|accept|enable|need|try,
  list|permit|at|and|look|multiple-choice`;

export function kindsIn(frame: Phrase): Kind[] {
  return (Object.keys(KINDS) as Kind[]).filter((kind) => frame.has(KINDS[kind]));
}

/** Whether a clause only says how to ask, as "40 answers is enough" does. */
export function isSetting(words: Phrase): boolean {
  const says = `${SETTINGS}, ${PLEASE}, ${THANKS}, multiple choice, multiple-choice`;
  return words.has(says) && words.slice().trim(FILLER).isRead;
}

/** Parts "Ask 30 people whether it is so" into its frame and the rest. The frame may be empty. */
export function unframe(clause: Phrase): { frame: Phrase; rest: Phrase } {
  const rest = clause.slice().trim(`${PLEASE}, ${GREETING}, just|so|now|also|actually`, PLEASE);
  // "Would you know what to do?" is itself the question.
  const isAsked = rest.starts('can|could|would|will you|we|i') && !rest.has(REQUEST);
  const isFramed = rest.starts(FRAMED) || rest.slice().trim(OPENING).starts(FRAMED);
  const taken: Phrase[] = [];
  while (isFramed && !isAsked && rest.starts(FRAME) && !rest.starts(NO_FRAME)) {
    if (picksPeople(taken.at(-1), rest)) break;
    taken.push(rest.lead(FRAME)!);
  }
  const size = taken.length > 0 && rest.take('[from|with|on|among, by asking?] #Crowd');
  return { frame: Phrase.of(...taken, size || new Phrase()), rest };
}

/** Whoever has the link answers, so "people in Ohio" or "people who drive" cannot be asked. */
export function picksPeople(frame: Phrase | undefined, rest: Phrase): boolean {
  const goesOn = 'who they|their|the|is|should|would|will, that ask, from #Scale';
  const isPicked = rest.starts('in|at|aged|over|under|from|with|who|that') && !rest.starts(goesOn);
  return !!frame?.ends(`#Crowd|${PEOPLE}`) && isPicked;
}
