import type { Phrase } from '../../shared/reading/phrase.js';
import { takeRanges } from './things.js';
import { AMOUNT, DEGREE, GENRE, SOUND, takeRemoval, type Rule } from './vocabulary.js';

const SPEED = {
  command: 'change_speed',
  /** What "faster" means when no amount is given. */
  step: 1.25,
  noun: `playback? speed|sped|pace|pacing|tempo|speed-up, playback rate?, timelapse|time-lapse,
    slow motion|mo, slow-mo|slo-mo`,
  up: 'faster|quicker|accelerate|fast-forward, as fast, fast forward',
  down: 'as? slow|slower',
  /** Wordings that leave the setting unnamed, and can mean no other. */
  implied: 'at #Factor, play #Word? #Word? at',
  missing: 'the speed, as in "Speed it up 1.5x"',
} as const;
const VOLUME = {
  command: 'change_volume',
  step: 1.5,
  noun: SOUND,
  up: 'louder|amplify, as loud',
  down: 'quieter|softer|soften|quieten|attenuate, less loud',
  implied: 'turn|boost|crank|#Decibels',
  missing: 'the volume, as in "Set the volume to 80%"',
} as const;
type Setting = typeof SPEED | typeof VOLUME;

const WAYS = { up: 'up|increase|raise|boost|higher', down: 'down|decrease|reduce|lower|drop' };
/** These may be less than the whole video. */
const NOT_ALL = `them, in|for the ${GENRE}`;
const NORMAL = 'normal|original|regular|default';

/** The factor of a change by this amount, up (1) or down (-1), or NaN if that is unclear. */
function factorBy(amount: Phrase, size: number, way: number): number {
  if (amount.has('#Decibels')) return 10 ** ((way * size) / 20);
  if (amount.has('#Share')) return 1 + way * size;
  // "By a quarter" could be to three quarters or to one, and "speed up 0.5x" either way.
  if (size < 1 && (way > 0 || (amount.has('by') && size !== 0.5))) return NaN;
  // "Slow down 2x" and "slow down 0.5x" ask for the same.
  return way < 0 ? Math.min(size, 1 / size) : size;
}

/** Whether the wording goes up (1), down (-1) or neither way (0). */
function takeWay(clause: Phrase, { up, down }: Setting): number {
  const halves = clause.has('half as');
  const named = clause.has('slow motion|mo') ? undefined : clause.choose({ up, down });
  const way = named ?? clause.choose(WAYS);
  if (!way) return 0;
  clause.drop(WAYS[way]);
  return way === 'up' && !halves ? 1 : -1;
}

function takeChange(clause: Phrase, setting: Setting): [factor: number, relative: boolean] {
  const scales = !!clause.lead('cut') || clause.starts('double|halve|triple');
  const way = takeWay(clause, setting);
  // A whole number could be a share of the volume or a factor.
  const target = setting === SPEED || /\d\.\d|\b0$|zero/.test(clause.text) ? '#Number' : NORMAL;
  const amount = clause.take(`to|at|by? ${AMOUNT}|${NORMAL}, to|at|speed ${target}`);
  const resets = clause.lead('reset|restore');
  if (!amount) return resets ? [1, false] : [way === 0 ? NaN : setting.step ** way, true];
  const size = amount.slice().value(`${AMOUNT}|#Number`) ?? 1;
  if (amount.has(`to|at|${NORMAL}`)) return [amount.has('#Decibels') ? NaN : size, false];
  if (way !== 0) return [factorBy(amount, size, way), true];
  const isUnclear = amount.has('by|#Decibels') || (scales && !amount.has('#Factor'));
  return [isUnclear ? NaN : size, scales];
}

const adjustments = [VOLUME, SPEED].map((setting): Rule => (clause) => {
  const { command, noun, up, down, implied, missing } = setting;
  const ranges = takeRanges(clause);
  if (!clause.has(`${noun}, ${up}, ${down}, ${implied}`) || clause.has(NOT_ALL)) return undefined;
  const [factor, relative] = takeChange(clause, setting);
  clause.drop(`${noun}, ${DEGREE}, crank|pump|bump|pick|knock|take|tone|return|keep|again|rest`);
  return Number.isNaN(factor) ? { missing } : { command, factor, relative, ranges };
});

const mute: Rule = (clause) => {
  if (clause.has(`${NOT_ALL}, cut|drop|trim the? volume`)) return undefined;
  const change = { command: VOLUME.command, relative: false, ranges: takeRanges(clause) };
  const unmutes = clause.take('unmute, audio|sound back? on, turn|bring on|back the? audio|sound');
  const mutes = clause.lead('silence') ?? clause.take('mute|muted|silent|silenced');
  const sound = clause.take('audio|sound|volume track|level?, soundtrack');
  if (unmutes) return !mutes && { ...change, factor: 1 };
  const removes = sound && (clause.take('no|without') ?? takeRemoval(clause));
  return (mutes ?? removes) && { ...change, factor: 0 };
};

export const PACE = [mute, ...adjustments];
