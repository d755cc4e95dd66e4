import type { Thing } from '../../shared/reading/clauses.js';
import { WISH } from '../../shared/reading/courtesies.js';
import type { Phrase } from '../../shared/reading/phrase.js';

// Classes of words, in the notation that shared/reading/terms.ts explains.

/** Verbs that begin an instruction, whether or not the drive can follow it. */
export const VERB = `make|create|share|move|put|list|show|revoke|resize|convert|tell|let|notify,
  send|email|e-mail|delete|remove|rename|zip|print|forward|give|get|ask|wait|ping|alert|unshare,
  generate`;
export const NOTES = 'note|comment|feedback|remarks';
export const FORMAT = 'jpg|jpeg|jpgs|jpegs|png|pngs|webp|webps|avif|avifs';
export const INTO = 'in|into|inside|to|under|#Into';
export const WHEN = 'when|once|after|if|#When';
export const EXCEPT = `except|excluding|minus|besides|barring|ignoring, apart|aside from,
  other|rather than, leave|skip out, save for`;
export const LATER = 'today|tomorrow|tonight|next|later|again, on #WeekDay';
export const PERIOD = 'second|minute|hour|day|week|weekend|month|year';
export const DETERMINER = 'the|my|our|their|his|her|a|an|some';
export const KIND = 'file|upload|image|photo|picture|video|clip|document|one|result|review|link';
export const WANT = `[${WISH}, the|my user would? like|want|need, i|we [will, be go to] need,
  i|we could [use, do with], i|we be [after, look for], can|could i trouble|ask you for,
  can|could|may i|we please? get|have]`;
export const MAKE = `[${WANT}, give|send me|us, gimme, set|spin|whip|knock|fire up, kick off,
  set|hook me|us up with, put|sort out, [make|create|generate|prepare|get|start|open|add|produce,
  provide|return|grab|build|do|render|issue|setup|arrange|mint|launch|begin] me|us|them|him|her?]`;
export const MOVE = `[move|put|file|transfer|stick|throw|place|drop|save|store|shift|chuck|pop,
  relocate|drag|mv|toss|shove|bung|dump|stash|tuck|refile|slide|park|archive]`;
export const RESIZE = '[resize|scale|shrink|downsize|downscale|reduce|rescale|size down?]';
export const SEND = `[send|upload|drop|submit|deliver|provide|supply|hand|return me|us?
  over|in|off|through|back?, turn in]`;

const pixels = (size: Phrase): number | undefined => size.value('#Number');
const PIXELS = '#Number -? px|pixel? -?';

/** Words that count as one. A size is a width and a height. */
export const THINGS: Thing[] = [
  ['Now', 'at the moment|minute', () => true],
  ['When', '#Comma? but? only? as soon as, #Comma? but? only when|once|after|if', () => true],
  // "The minutes" are a document.
  ['When', 'the moment|minute|instant when?', (words) => !words.has('minutes') || undefined],
  ['When', 'the? next|first time', () => true],
  ['Called', 'called|named|titled|entitled|labelled|labeled, with the? name|title', () => true],
  ['Called', '#Comma? please? .|#Comma? and? call|name|title it, . name|title :', () => true],
  ['Into', '#Comma? and? [have|let|make it|them go|land, keep it|them] into|in|to', () => true],
  ['Size', '#Number px|pixel? x|by #Number px|pixel?', (size) => [pixels(size), pixels(size)]],
  ['Size', `${side('wide|width|across')}, no wider than ${PIXELS}`, (size) => [pixels(size)]],
  ['Size', side('tall|high|height'), (size) => [undefined, pixels(size)]],
];

function side(words: string): string {
  return `${PIXELS} in? ${words}, a? max|maximum? ${words} of|to|=|:? #Number px|pixel?`;
}
