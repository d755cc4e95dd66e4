import { WISH } from '../../shared/reading/courtesies.js';
import type { Phrase } from '../../shared/reading/phrase.js';
import type { Action } from '../../shared/reading/understand.js';
import type { Command } from '../editing/commands.js';

/** A command, or the one thing that must be added to make it one. */
export type Meaning = Command | { readonly command?: undefined; readonly missing: string };
export type Rule = Action<Meaning>;

/** Verbs that say no more than that something is wanted. */
export const MAKE = `make|set|change|switch|turn|put|get|have|give|try|go|bring|do|use|apply me|us?,
  adjust, ${WISH}, can|could we|i? have|get|try?, should|must, need|have to?, i|we will need,
  ask for, the|my|our user|client|boss [would like, have request]?`;
export const ADD = `add|put|insert|show|display|overlay|include|generate|create|apply|enable in|on?,
  burn|burnt|bake|hardcode|write|load|flash|attach|place|pop|auto-generate|throw|stick|slap in|on?`;
export const REMOVE = `cut|trim|chop|rm|strip|remove|delete|erase|eliminate|drop|lose|skip|kill,
  ditch|scrap|clear|axe|discard|snip|shave|lop|slice|omit|exclude|removal|cutting|trimming|gone,
  excise|truncate|hide|disable|nuke|bin|del|wipe|dump, get rid of?, crop|come out, no more,
  throw|edit away|out, i|we [do not, no longer] want|need, [can|should|must, need|have to] go`;

export const VIDEO = 'video|vid|clip|footage|recording|project|thing|output|timeline';
export const SOUND = 'audio|sound|volume|vol|loudness|gain level|volume|track?';
export const CAPTIONS = 'caption|subtitle|sub|captioning|captioned|subtitled|auto-caption|cc';
export const UPRIGHT = 'tiktok|reel|reels|shorts|story|stories';
export const PART = 'part|bit|section|segment|stretch|range|portion|chunk|moment|passage|interval';
export const SILENCES = `[${PART} of]? silence, pauses|gaps|lulls, any|every|each long? pause|gap,
  dead air|space|time|spots, silent|quiet|empty ${PART}|pause|gap|spot|space|patch,
  ${PART}|gap|pause [with no, without any?] speech|talking|sound|audio, anything silent,
  [${PART}|gap|pause where|when, anywhere|wherever] [nobody|no-one, no one, i|we|it|there]
  be|do|go? [not? talk|speak|silent|quiet|silence, no sound|speech|talking|audio]`;
export const VERBS = `${REMOVE}, ${ADD}, ${MAKE}, take|turn out|off, speed|slow up|down,
  no|mute|keep|play|unmute|shorten|speed|slow|undo|take|reframe|crop|boost|lower|raise|increase,
  reduce|double|hold, ${CAPTIONS}|title|start|end it|this|the|at|over`;
export const AMOUNT = '#Factor|#Share|#Decibels';
export const DEGREE = 'slightly|somewhat|much|way|even, a little? bit|little|touch|tad|notch';

export const GENRE = `[interview|talk|podcast|tutorial|demo|lecture|webinar|vlog|episode|speech|one,
  presentation|lesson|screencast|meeting|sermon|service|stream|walkthrough]`;
const OUTLET = `[${UPRIGHT}|instagram|insta|ig|youtube|linkedin|facebook|twitter|social|mobile,
  phone|website|tv|teaser|short|clip|accessibility|media|feed|post|channel|ad|grid|viewers,
  reasons|purposes|learners|students|audience|client|class|kids|team|him|her]`;

/** Words that change nothing in any request, such as where the video will be shown. */
export const LIGHT = `${MAKE}, whole|entire|full? ${VIDEO}, on|in there, there be, both the,
  [this, of|from|in|to|for my|our|the? whole?] ${GENRE} ${GENRE}*, at|after all, any more,
  for|on|as a|the|my|our? ${OUTLET} ${OUTLET}*, for #Adjective|dramatic|comic effect,
  the|a|an|it|its|this|that|them|my|our|all|every|some|any|be|everything|things,
  existing|current|here|deliver|export|render|target|version|ones|appear|play|run,
  of|from|in|to|on|onto|into|for|at|as|with|by|across|throughout|through|#Comma|:|(|)|-|=,
  completely|entirely|altogether|overall|really|just|also|back|please|anymore|standard|about|maybe`;

/** "Cut it out" and "take it off" say the same, but "I do not want it off" does not. */
export function takeRemoval(clause: Phrase): boolean {
  const verb = clause.take(REMOVE) ?? clause.lead('no|without|minus');
  if (verb?.has('not|longer')) return true;
  if (!verb) clause.take('take|taken|edit|clean|leave|knock|clip|crop');
  return (clause.take('out|off|away') ?? verb) !== undefined;
}
