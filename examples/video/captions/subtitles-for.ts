import { parse } from 'node:path';
import type { Media } from '../video.entities.js';

const NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
const KNOWN = LETTERS.flatMap((first) => LETTERS.flatMap((last) => NAMES.of(first + last) ?? []));

/** A language's English name as it is usually written, if the word is one. */
export function languageNamed(word: string): string | undefined {
  return KNOWN.find((name) => name.toLowerCase() === word.toLowerCase());
}

/** The language in a name such as talk.de.srt, talk.deu.srt, talk.de-AT.srt or talk.German.srt. */
export function languageOfFile(name: string): string | undefined {
  const [tag = ''] = parse(parse(name).name).ext.slice(1).split(/[-_]/);
  return languageNamed(/^[a-z]{2,3}$/i.test(tag) ? (NAMES.of(tag) ?? '') : tag);
}

/** What narrows the choice of subtitles. A file's name overrules a language. */
interface Wanted {
  readonly file?: string;
  readonly language?: string;
}

/** Whether words of no stated language will do. They count as English, as the briefs are. */
export function takesUnlabelled({ language = 'English' }: Wanted): boolean {
  return languageNamed(language) === 'English';
}

/**
 * The newest subtitle file that belongs to a recording: talk.srt or talk.en.srt for talk.mp4. When
 * the project has one recording, a file of any name does.
 */
export function subtitlesFor(
  recording: Media,
  media: readonly Media[],
  wanted: Wanted = {},
): Media | undefined {
  const stemOf = ({ name }: Media): string => `${parse(name).name.toLowerCase()}.`;
  const recordings = media.filter(({ kind }) => kind !== 'subtitles');
  const belongs = (file: Media): boolean => {
    // talk.2.srt is for talk.2.mp4, where there is one, and not for talk.mp4.
    const fitting = recordings.map(stemOf).filter((stem) => stemOf(file).startsWith(stem));
    return fitting.sort().at(-1) === stemOf(recording);
  };
  const own = media.filter(
    (file) => file.kind === 'subtitles' && (recordings.length === 1 || belongs(file)),
  );
  if (wanted.file !== undefined) return own.findLast(({ name }) => name === wanted.file);
  if (wanted.language === undefined) return own.at(-1);

  const newestIn = (language?: string): Media | undefined =>
    own.findLast(({ name }) => languageOfFile(name) === language);
  const labelled = newestIn(languageNamed(wanted.language) ?? wanted.language);
  return labelled ?? (takesUnlabelled(wanted) ? newestIn(undefined) : undefined);
}
