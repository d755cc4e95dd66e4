import type { Phrase } from '../../shared/reading/phrase.js';
import { takeRemoval } from './cutting.js';
import { takeRanges } from './things.js';
import { SOUND, type Meaning, type Rule } from './vocabulary.js';

const SPEED = {
  command: 'change_speed',
  /** What "faster" means when no amount is given. */
  step: 1.25,
  noun: `playback? speed|sped|pace|pacing|tempo|speed-up|speedup, playback rate?, multiplier,
    timelapse|time-lapse, slow motion|mo, slow-mo|slo-mo|slowmo|slow-motion`,
  /** Words that name both the setting and the way. */
  up: `faster|quicker|quicken|accelerate|fast-forward, as fast|quick, fast forward,
    too slow|slowly`,
  down: 'as? slow|slower, too fast|quick|quickly',
  /** Wordings that leave the setting unnamed, and can mean no other. */
  implied: 'at #Factor, double-speed|half-speed',
  example: 'the speed, as in "Speed it up 1.5x"',
} as const;
const VOLUME = {
  command: 'change_volume',
  step: 1.5,
  noun: SOUND,
  up: 'louder, more volume, as loud, too quiet|soft|low, not loud enough',
  down: 'quieter|softer|soften|quieten|attenuate, as quiet, too|less loud',
  implied: 'turn|boost|crank|amplify|#Decibels',
  example: 'the volume, as in "Set the volume to 80%"',
} as const;
type Setting = typeof SPEED | typeof VOLUME;

const UP = 'up|increase|raise|boost|higher|amplify';
const DOWN = 'down|decrease|reduce|lower|drop';
const NORMAL = 'normal|original|regular|default';
const UNCLEAR = { factor: NaN, relative: false };

/** Whether the wording goes up (1), down (-1) or neither way (0). */
function takeWay(clause: Phrase, { up, down }: Setting): number {
  const named = clause.has('slow motion|mo') ? undefined : clause.choose({ up, down });
  const adds = clause.has('#Decibels') && clause.lead('add');
  if (adds && !named) return 1;
  const way = named ?? clause.choose({ up: UP, down: DOWN });
  if (!way) return 0;
  clause.drop(way === 'up' ? UP : DOWN);
  return way === 'up' ? 1 : -1;
}

/** The factor of a change by this amount, or NaN if the amount contradicts the way. */
function factorBy(amount: Phrase, size: number, way: number): number {
  if (amount.has('#Decibels')) return 10 ** ((way * size) / 20);
  if (amount.has('#Share')) return 1 + way * size;
  // "By a quarter" could be to three quarters or to one.
  if (amount.has('by') && size < 1 && size !== 0.5) return NaN;
  // "Slow down 2x" and "slow down 0.5x" ask for the same.
  if (way < 0) return Math.min(size, 1 / size);
  return size >= 1 ? size : NaN;
}

function takeChange(clause: Phrase, setting: Setting): { factor: number; relative: boolean } {
  const halves = clause.has('half as');
  const cuts = clause.lead('cut') !== undefined;
  const scales = cuts || clause.starts('double|halve|triple|quadruple');
  const way = takeWay(clause, setting) || (cuts && clause.has('by') ? -1 : 0);
  // A whole number could be a share of the volume or a factor.
  const isBare = setting === SPEED || /\d\.\d|zero|\b0$/.test(clause.text);
  const amount =
    clause.take(`to|at|by? #Factor|#Share|#Decibels|${NORMAL}`) ??
    (isBare ? clause.take('to|at|speed|rate|of #Number') : undefined);
  const resets = clause.lead('reset|restore');
  if (!amount && resets) return { factor: 1, relative: false };
  if (!amount) return { factor: way === 0 ? NaN : setting.step ** way, relative: true };

  const size = amount.slice().value('#Factor|#Share|#Decibels|#Number') ?? 1;
  const isTarget = amount.has(`to|at|${NORMAL}`);
  const isDecibels = amount.has('#Decibels');
  if (isDecibels && (isTarget || way === 0 || setting === SPEED)) return UNCLEAR;
  if (isTarget) return { factor: size, relative: false };
  if (way !== 0) return { factor: factorBy(amount, size, halves ? -1 : way), relative: true };
  const isUnclear = amount.has('by') || (scales && !amount.has('#Factor'));
  return isUnclear ? UNCLEAR : { factor: size, relative: scales };
}

function adjust(clause: Phrase, setting: Setting): Meaning | undefined {
  const { command, noun, up, down, implied } = setting;
  const ranges = takeRanges(clause);
  if (!clause.has(`${noun}, ${up}, ${down}, ${implied}`)) return undefined;
  const change = takeChange(clause, setting);
  clause.drop(`${noun}, crank|pump|bump|pick|knock|take|tone|return|dial|push|keep|again,
    the rest, the? ${NORMAL} speed|volume`);
  if (!Number.isNaN(change.factor)) return { command, ...change, ranges };
  clause.drop('to|by #Number');
  return { missing: setting.example };
}

const mute: Rule = (clause) => {
  if (clause.has('a little|bit|touch, slightly')) return undefined;
  const ranges = takeRanges(clause);
  const volume = { command: 'change_volume', relative: false, ranges } as const;
  const unmutes = clause.take('unmute, audio|sound back? on, turn|bring on|back the? audio|sound');
  const mutes = clause.lead('silence') ?? clause.take('mute|muted|silent|silenced');
  const sound = clause.take('audio|sound track?, soundtrack');
  if (unmutes) return !mutes && { ...volume, factor: 1 };
  const removes = sound && (clause.take('no|without') ?? takeRemoval(clause));
  return (mutes ?? removes) && { ...volume, factor: 0 };
};

export const PACE: Rule[] = [
  mute,
  (clause) => adjust(clause, VOLUME),
  (clause) => adjust(clause, SPEED),
];
