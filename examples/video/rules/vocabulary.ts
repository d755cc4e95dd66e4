import { WISH } from '../../shared/reading/courtesies.js';

/** Verbs that say no more than that something is wanted. */
export const MAKE = `make|set|change|switch|turn|put|get|have|give|try|go|bring|do|use|apply|adjust me|us?,
  ${WISH}, can|could we|i? have|get|try?, should|must, need|have to?, ask for, the|my user|client|boss [would like]?`;
export const ADD = `add|put|insert|show|display|overlay|include|generate|create|burn|burnt|apply|enable in|on?,
  write|load|flash|attach|auto-generate|throw|stick|slap in|on?`;
export const REMOVE = `cut|trim|chop|rm|strip|remove|delete|erase|eliminate|drop|lose|skip|kill|ditch|scrap|clear,
  axe|discard|snip|shave|lop|slice|omit|exclude|removal|cutting|trimming|gone|hide, get rid of?, crop out, no more,
  throw|edit away|out, i|we do not want|need, i|we no longer want|need, [can|should|must, need|have to] go`;

export const VIDEO = 'video|clip|footage|recording|project|thing|output|timeline';
export const SOUND = 'audio|sound|volume|loudness|gain level|volume|track?';
export const CAPTIONS = 'caption|subtitle|sub|captioning|captioned|subtitled|auto-caption';
export const UPRIGHT = 'tiktok|reel|reels|shorts|story|stories';

const PIECES = 'part|bit|section|segment|moment|stretch|pause|gap|spot|period|passage';
export const SILENCES = `[${PIECES} of]? silence, pauses|gaps|lulls, any|every|each pause|gap, dead air|space|time|spots,
  silent|quiet|empty ${PIECES}, ${PIECES} [with no, without any?] speech|talking|sound|audio,
  [${PIECES} where|when, anywhere|wherever] [nobody, no one, i|we|it|there] be|do? not? talk|speak|silent|quiet`;

const GENRE =
  'interview|talk|podcast|tutorial|demo|lecture|webinar|vlog|episode|presentation|speech|one';
/** Words that change nothing in any request, such as where the video will be shown. */
export const LIGHT = `${MAKE}, whole|entire|full? ${VIDEO}, [this, of|from|in|to my|our|the] [${GENRE}]* ${GENRE},
  the|a|an|it|its|this|that|them|my|our|all|every|some|any|both|be|been|everything|things|existing|current|there|here,
  of|from|in|to|on|onto|into|for|at|as|with|by|across|throughout|#Comma|:|(|)|deliver|export|target|through|version|ones|appear|play|run,
  completely|entirely|altogether|overall|slightly|somewhat|really|much|way|just|also|back|please|anymore,
  a little? bit|little|touch|tad|notch, at|after all, any more, for #Adjective|dramatic|comic effect,
  for|on a|the|my|our? [${UPRIGHT}|instagram|youtube|linkedin|facebook|twitter|social|mobile|phone|website|tv,
  teaser|short|clip|accessibility|him|her]* media|feed|post|channel|ad?`;
