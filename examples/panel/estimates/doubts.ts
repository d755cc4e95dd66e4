// What cannot be asked, although it has the shape of a question or of a list.

import type { Phrase } from '../../shared/reading/phrase.js';
import type { QuestionType } from '../questions/question.js';
import { itemsOf, OFFERING } from './lists.js';
import { ANSWERS, AUXILIARY, GROUPS, OR, PEOPLE, PICK, WH } from './vocabulary.js';
import { coreOf, isYesOrNo } from './wording.js';

/** The agent's own affairs, as in "Can you cancel my question?" */
const FOR_THE_AGENT = `me|my|poll|survey|results|credits|templates|refund|task|api|bot|respondents,
  anonymous|pricing|sample, a|the|this|that|per|each last|same? question|link, #Crowd enough,
  the|an|each|per answer|response|data|people, do|can|could|may|should i, i be, question in|can|to,
  who|that|nobody|anyone answer|voted, answered|responses so|yet, this work|cost, did you say,
  can|could you [#Word it|that|this, cancel|stop|close|show|list|send|create|export|translate]`;
const SMALL_TALK = `what time be it, how much? do it work|cost, what else? can|do you do,
  who|how|what be you today|doing?`;
/** Whoever has the link answers, so "Do men prefer tea?" cannot be asked. */
const OF_OTHERS = `${GROUPS}|#Demonym|#Plural over|under|in|from? #Number|#Place? would?
    #Adverb|still|ever? [prefer|rather|think|want|dislike|enjoy|love|like|buy|pay|feel|use|say|eat,
    try|know|own|choose|drink|read|watch|cook|play|listen|shop],
  be #Plural worried|satisfied|happy|interested|aware, how #Word be #Plural with|about their,
  do|would|will|can|could|whether|have #Number #Word? #Word? #Plural, whether anyone`;
/** Nobody can be held to a number of picks, or rate several things at once. */
const TOO_FINE = `${PICK}|top|which|favourite [up to, exactly|any|your|their|the best|top?,
    at least|most, no more than]? two|three|four|five|2|3|4|5, ${PICK} a couple|few,
  rate these|each|them|both, separately, and your|their favourite|favorite|age|name`;
const INSTRUCTION = `${TOO_FINE}, attached|attachment|#Address|#Deadline, #Number credits|if|whether,
  do|would|will|can|have you in|from|aged|who|over|under|with|living, tomorrow if|whether,
  #Comma|(|but not|only|except|excluding|each|${GROUPS}|${PEOPLE}|${ANSWERS}|${PICK}|anonymously,
  and [#Word #Word?]? ask, and say|explain|tell|describe|comment|suggest|rank|rate|pick|choose,
  #Scale #Comma? and, and #Word the results|link|answers, #Comma [in #Capital, for #Plural],
  ( [#Word]* allowed|optional|required|only, my #Word? poll|survey, another #Number,
  with the options, be the best to, so|because i|we`;
const NO_OPTION = `${TOO_FINE}, ${WH} ${AUXILIARY}|${PEOPLE}, so on, such as, for example, why,
  etc|e.g|eg|tbd|others|whatever|whether|=|#Crowd|#Deadline|#Many|randomise|randomize|shuffle,
  ideally|preferably|please|anonymous|ask|poll|survey|results|options|answers|respondents,
  a few|couple of? other|others|more, sort|kind of thing, any gender|age|region,
  #Infinitive them|these|me|us, add a|an, this|that|other one, close|make|keep it|this,
  if you|any|so|possible, #Word thanks`;
const OTHER_SCALE = `#Number to|-|and|(|=|%, out of #Number, scale of|from #Number, a to f,
  from|between #Word to|and #Number, #Number -? point, ten-point|seven-point|percent|percentage,
  #Comma in, rate|score [#Word|#Comma]* and|${OR}`;

/** Whether a question that names no people and no options is meant for the agent itself. */
export function isForTheAgent(goal: string, question: Phrase): boolean {
  const isOwn = /^(?:i|my)\b/i.test(goal) && !question.has('you|your');
  return isOwn || question.has(FOR_THE_AGENT) || question.is(SMALL_TALK);
}

/** Whether the question picks its people, holds an instruction, or breaks off. */
export function isUnaskable(question: Phrase): boolean {
  const core = coreOf(question);
  return (
    question.has(INSTRUCTION) ||
    (core.has(OF_OTHERS) && !question.has('you|your')) ||
    (question.has('#Crowd') && !question.has('for|than #Crowd, #Noun of #Crowd')) ||
    (isYesOrNo(question) && core.slice(2).has('#Comma, do you') && !core.has('#Comma if|or|and')) ||
    question.starts('do not #Verb, who [#Word]* whether|if') ||
    question.ends('whether|if|the|a|an|and|or|your|their, explain why')
  );
}

/** Whether the question's own words ask for answers that this type cannot take. */
export function missesType(question: Phrase, type: QuestionType): boolean {
  if (question.has('rank|ranking')) return type !== 'ranking';
  if (type === 'single_choice') return question.has(`#Many, list|name all|every, and at? ${WH}`);
  if (type === 'scale') return question.has(OTHER_SCALE) || /[-+]\d+ to /.test(question.text);
  const offers = question.has(`#Comma|better|best|prefer|rather [#Word]* ${OR}`);
  const hidesList = question.has('#Comma #Word #Word? #Comma #Word #Word? #Comma');
  return type === 'free_text' && (hidesList || (offers && !question.has('how|why|think')));
}

/** Whether an item of a list is an instruction or a placeholder. */
export function isNoOption(item: Phrase): boolean {
  return /^(?:|more|mostly|really|\[.*|.* only)$/.test(item.text) || item.has(NO_OPTION);
}

/** Whether a list holds answers. In "Do you like jazz? Women, mostly" it says whom to ask. */
export function mayAnswer(question: Phrase, list: Phrase, isLedTo: boolean): boolean {
  if (isYesOrNo(question)) return list.starts('yes|no|always|never #Comma|/|or');
  if (isLedTo || list.starts(OFFERING) || question.has('who|these|following|rank')) return true;
  const isPlace = list.has('#Place') && question.has('how|think');
  const isGroup = list.has(GROUPS) || (list.has('#Plural') && list.has('#Actor'));
  const forbids = list.starts('not') || list.has('no #Word #Comma no');
  return (itemsOf(list).length > 2 || list.has(OR)) && !isPlace && !isGroup && !forbids;
}
