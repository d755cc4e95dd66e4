import { counted } from '../../shared/counted.js';
import { languageOfFile, subtitlesFor, takesUnlabelled } from '../captions/subtitles-for.js';
import { Playback } from '../timeline/playback.js';
import { recordingsIn, timecode, type Cue } from '../timeline/timeline.js';
import { momentOf } from './clip-edits.js';
import { NotApplicable, TITLE_SECONDS, type Bench, type CommandOf, type Edit } from './commands.js';

const MAX_TITLE_LENGTH = 200;
const MAX_TITLES = 200;
const SIZE_STEPS = { larger: 1, smaller: -1 };
const MOST_SIZE_STEPS = 3;

export function reframe(_bench: Bench, { aspect, fit = 'crop' }: CommandOf<'reframe'>): Edit {
  if (aspect === 'original') {
    return { frame: { aspect, fit: 'pad' }, note: 'Went back to the original frame.' };
  }
  const how = fit === 'crop' ? 'cropped to the centre' : 'with bars';
  return { frame: { aspect, fit }, note: `Reframed to ${aspect}, ${how}.` };
}

/** A title takes the place of one that starts at the same moment. */
export function addTitle({ timeline, before }: Bench, command: CommandOf<'add_title'>): Edit {
  const { at = 0, seconds = TITLE_SECONDS } = command;
  const text = command.text.trim();
  if (text === '' || [...text].length > MAX_TITLE_LENGTH) {
    throw new NotApplicable(`a title has 1 to ${MAX_TITLE_LENGTH} characters`);
  }
  const [title, another] = command.reword ? timeline.titles : [];
  if (another) throw new NotApplicable('there are several, so say at what time it starts');
  if (title) return { titles: [{ ...title, text }], note: `Changed the title to "${text}".` };

  const now = new Playback(timeline);
  const onwards = before.select([{ start: momentOf(at, before), end: Infinity }]);
  const place = Object.entries(onwards)
    .map(([mediaId, [first]]) => ({ mediaId, at: first!.start }))
    .find((each) => now.startOf(each) !== undefined);
  if (!place) throw new NotApplicable('that part of the video has been cut');

  const start = now.startOf(place)!;
  const others = timeline.titles.filter((other) => now.startOf(other) !== start);
  if (others.length >= MAX_TITLES) throw new NotApplicable(`there are ${MAX_TITLES} already`);
  return {
    titles: [...others, { ...place, duration: seconds * 1000, text }],
    note: `Added the title "${text}" at ${timecode(start)}.`,
  };
}

export function addCaptions({ timeline, media }: Bench, command: CommandOf<'add_captions'>): Edit {
  const { style = timeline.captions?.style ?? 'plain', size, file, language } = command;
  const step = (timeline.captions?.size ?? 0) + (size ? SIZE_STEPS[size] : 0);
  if (Math.abs(step) > MOST_SIZE_STEPS) throw new NotApplicable(`they cannot be any ${size}`);
  const look = { style, ...(step !== 0 && { size: step }) };
  if (command.restyle && timeline.captions) {
    const how = [command.style, size].filter(Boolean).join(' and ') || style;
    const captions = { ...look, cues: timeline.captions.cues };
    return { captions, note: `Made the captions ${how}.` };
  }
  if (file !== undefined && !media.some(({ name }) => name === file)) {
    throw new NotApplicable(`the project has no file named "${file}"`);
  }
  const cues: Record<string, readonly Cue[]> = {};
  const sources = new Set<string>();
  const without: string[] = [];
  for (const recording of recordingsIn(timeline, media)) {
    const subtitles = subtitlesFor(recording, media, command);
    const found = subtitles?.cues ?? (takesUnlabelled(command) && recording.cues);
    if (found) {
      cues[recording.id] = found;
      sources.add(subtitles?.name ?? 'a transcript');
    } else {
      without.push(recording.name);
    }
  }
  const missing = `there are no ${language ? `${language} ` : ''}subtitles for ${without.join(', ')}`;
  if (sources.size === 0) {
    const named = language ? 'whose name says so, as talk.de.srt does' : 'of the same name';
    throw new NotApplicable(`${missing}. Upload an SRT or WebVTT file ${named}`);
  }
  const captions = { ...look, cues };
  const shown = new Playback({ ...timeline, captions }).captions().length;
  if (shown === 0) throw new NotApplicable('no words fall within the video');
  const added = `Added ${counted(shown, `${style} caption`)} from ${[...sources].join(', ')}`;
  const note = without.length > 0 ? `${added}, but ${missing}.` : `${added}.`;
  const unchecked = language && [...sources].some((name) => languageOfFile(name) === undefined);
  return { captions, note: unchecked ? `${note} I did not check their language.` : note };
}
