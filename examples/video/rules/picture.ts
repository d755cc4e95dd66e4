import { WISH } from '../../shared/reading/courtesies.js';
import { languageNamed } from '../captions/subtitles-for.js';
import { ASPECTS } from '../timeline/timeline.js';
import { ADD, CAPTIONS, DEGREE, UPRIGHT, VIDEO, type Rule } from './vocabulary.js';

const SHAPES = {
  '9:16': 'vertical|vertically|portrait|9:16',
  '16:9': 'horizontal|landscape|widescreen|16:9',
  '1:1': 'square|1:1',
  '4:5': '4:5',
  '4:3': '4:3',
  original: 'original|source|reset',
};
export const SHAPE = Object.values(SHAPES).join('|');
const NO_BARS = '[no|without, do not] black? bars|pad|padding|letterbox|letterboxing';
const CROPS = `${NO_BARS}, centre|center|crop|centre-crop|center-crop, fill [the frame|screen]?`;
const PADS = `with|add|use? black? bars|padding|borders [on the sides, at? the? top and bottom]?,
  [without|no|not, do not, rather than, instead of] crop|cutting|cut|lose anything? off?,
  letterbox|letterboxed|letterboxing|pillarbox|pad|padded it? out?,
  keep|fit|show [the whole|full|entire picture|frame|image, everything] visible?`;
const FRAME = `reframe|reformat|resize|convert|format|aspect|ratio|frame|framing|mode|shape,
  orientation|size|dimensions|layout`;

const [BOXED, PLAIN] = ['boxed|box|background', 'plain|simple|white'];
const STYLES = { yellow: 'yellow', bold: 'bold|bold-style', boxed: BOXED, plain: PLAIN };
/** What each style is besides, and so may be asked for with it. */
const ALSO = { yellow: 'bold', bold: 'white|big', boxed: 'box|black|dark', plain: 'plain|white' };
const LARGER = 'big|large|bigger|larger|enlarge|increase';
const SMALLER = 'small|smaller|reduce|decrease|shrink';
/** These ask for a look that no style has, or for a file. */
const NOT_OURS = `and a background, white box|background, in the background, black|dark ${CAPTIONS},
  ${CAPTIONS} #Comma|and [${ADD}], box bigger|smaller, switch from, to #File, a ${CAPTIONS} file`;
const OF_CAPTIONS = `${ADD}, ${CAPTIONS}, ${DEGREE}, that? i|we have? just? upload, and|which,
  srt|vtt|file|track|import|uploaded|using|behind|around|words|screen|language|look|restyle|style,
  colour|color|size|font|text|letters|nice|clear|readable|regular|closed|burned-in|burnt-in|auto,
  automatic|automatically|auto-generated|autogenerate, would be great|good|nice,
  at the bottom [of the frame]?, transcribe [it|this, the video|audio|speech]?`;

const reframe: Rule = (clause) => {
  clause.take(`from ${SHAPE}, instead of ${SHAPE}, this|my ${SHAPE} ${VIDEO}`);
  const pads = !clause.has(NO_BARS) && clause.take(PADS);
  const ratio = clause.value<string>('#Ratio');
  let aspect = ratio ? ASPECTS.find((each) => each === ratio) : clause.choose(SHAPES);
  const isFramed = clause.has(`${FRAME}, crop`);
  // "Put it on TikTok" asks for more than a shape.
  const outlet = !clause.has('on') && clause.take(`instagram|youtube? ${UPRIGHT}`);
  if (outlet && !ratio) aspect ??= '9:16';
  if (aspect) clause.drop(SHAPES[aspect]);
  clause.drop(`${pads ? PADS : CROPS}, ${FRAME}, fit|ready|restore|revert|return|down|up|and|but`);
  if (!aspect) return isFramed && { missing: 'the shape: vertical, square, 16:9, 4:5 or 4:3' };
  const fit = pads ? 'pad' : undefined;
  return (aspect !== 'original' || isFramed) && { command: 'reframe', aspect, fit };
};

const captions: Rule = (clause) => {
  if (clause.has(NOT_OURS)) return undefined;
  const file = clause.take('#File')?.text ?? clause.value<string>('#Quoted');
  if (file ? !/\.(?:srt|vtt)$/i.test(file) : !clause.has(CAPTIONS)) return undefined;
  const word = clause.words.find(({ key }) => languageNamed(key));
  const language = word && languageNamed(clause.take(word.key)!.text);
  const isAdded = clause.has(`${ADD}, use`) && !clause.has(`behind|to|for the|my ${CAPTIONS}`);
  const isThere = clause.has(`back|existing|restyle, the|my ${CAPTIONS}|size,
    ${CAPTIONS} should|must|size|style|be, change|switch|turn|make ${CAPTIONS}`);
  const style = clause.choose(STYLES);
  if (style) clause.drop(ALSO[style]);
  const size = clause.choose({ larger: LARGER, smaller: SMALLER });
  const isKept = !isAdded && !file && !language;
  // "The captions" and "change the captions" do not say what is to be done with them.
  const isVague = isKept && !style && !size && clause.has(`the|my ${CAPTIONS}, change|style|size`);
  if (isVague && !clause.has(`${WISH}, on|get|back`)) return undefined;
  clause.drop(OF_CAPTIONS);
  const restyle = (isKept && (!!size || (isThere && !!style))) || undefined;
  return { command: 'add_captions', style, size, language, file, restyle };
};

export const PICTURE = [captions, reframe];
