import type { Thing } from '../../shared/reading/clauses.js';
import { WISH } from '../../shared/reading/courtesies.js';
import type { Phrase } from '../../shared/reading/phrase.js';

/** Verbs that begin an instruction, whether or not the drive can follow it. */
export const VERB = `make|create|share|move|put|list|show|revoke|resize|convert|tell|let|notify|send,
  email|e-mail|delete|remove|rename|zip|print|forward|give|get|ask|wait|ping|alert|unshare|generate`;
export const NOTES = 'note|comment|feedback|remarks';
export const AND = '#Comma and?, and';
export const INTO = 'in|into|inside|to|under';
export const WHEN = 'when|once|after|if|#When';
export const TIME = `tomorrow|tonight|overnight|midnight|noon, on|next|this|is #WeekDay,
  #Number|a|an|next|this|each|every minute|hour|day|week|weekend|month|year|afternoon|evening`;
/** After a name, these begin a limit. */
export const LIMIT = `but|not|no|never|only|unless|until|whenever|before|within|without|instead,
  except|excluding|minus|besides|apart|aside|than|today|later|again, ${TIME}`;
export const DETERMINER = 'the|my|our|their|his|her|a|an|some';
export const KIND = 'file|upload|image|photo|picture|video|clip|document|one|result|review|link';
export const WANT = `[${WISH}, the|my user would? like|want|need, i|we [will, be go to] need,
  i|we [could use, be look for], can|could|may i|we please? get|have]`;
export const MAKE = `[${WANT}, give|send me|us, gimme, set|spin|whip|knock up, set me|us up with,
  sort out, [make|create|generate|prepare|get|start|open|add|produce|provide|return|grab|build|do,
  issue|render] me|them|him|her?]`;
export const RESIZE = '[resize|scale|shrink|downsize|downscale|reduce|rescale|size down?]';
export const SEND = '[send|upload|drop|submit|deliver|provide|supply|hand me|us? over|in|back?]';

const pixels = (size: Phrase): number | undefined => size.value('#Number');
const PIXELS = '#Number -? px|pixel? -?';
const side = (words: string): string =>
  `${PIXELS} in? ${words}, a? max|maximum? ${words} of|to|=|:? #Number px|pixel?`;

/** Words that count as one, such as a long list of files. A size is a width and a height. */
export const THINGS: Thing[] = [
  ['When', '#Comma? but? only? as soon as, #Comma? but? only when|once|after|if', () => true],
  ['File', '#File #Comma #File #Comma #File [#Comma #File]*', () => true],
  ['Now', 'at the moment', () => true],
  ['When', 'the? next|first time, the moment', () => true],
  ['Called', 'called|named|titled|entitled|labelled|labeled, with the? name|title', () => true],
  ['Called', '.|#Comma? and? call|name|title it, . name|title :', () => true],
  ['Size', '#Number px|pixel? x|by #Number px|pixel?', (size) => [pixels(size), pixels(size)]],
  ['Size', side('wide|width|across'), (size) => [pixels(size)]],
  ['Size', side('tall|high|height'), (size) => [undefined, pixels(size)]],
];
