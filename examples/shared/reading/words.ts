import { createRequire } from 'node:module';
import type nlp from 'compromise';
import { LRUCache } from 'lru-cache';

/** A word, a mark, or several words that an agent takes for one thing. */
export interface Word {
  /** As it was written, with the space before it. */
  readonly text: string;
  /** In lower case, and written out if it was shortened. */
  readonly key: string;
  /** Its key, its dictionary form and its classes: "sent", "send", `#Verb`, `#PastTense`. */
  readonly names: readonly string[];
  /** What a number, a quotation or a thing stands for. */
  readonly value?: unknown;
}

// The library would cut file names and times apart, and its time grows faster than a sentence does.
// So the text is cut up here, and the library is asked about one word at a time.
const QUOTED = String.raw`"[^"\n]+"|“[^“”\n]+”|«[^«»\n]+»|(?<![^\s(])['‘](?:[^'‘’\n]|\b['’]\b)+['’](?!\w)`;
const DOTTED = String.raw`https?://\S*\w|(?:Dr|Mrs?|Ms|St|Mt|vs|[A-Z]\.[A-Z])\.`;
const PLAIN = String.raw`\.?[^\s.,;:!?()=]+(?:(?:\.|:(?=\d)|(?<=\d),(?=\d))[^\s.,;:!?()]+)*`;
const TOKEN = new RegExp(String.raw` ?(?:(${QUOTED})|${DOTTED}|${PLAIN}|[^ ])`, 'gu');
/** After a full stop, an emoji is no part of a name or a title. */
const SMILEY = /(?<=[.!?] ?)\p{Extended_Pictographic}\uFE0F?(?= |$)| [:;]-?[)D]$/gu;
const ENGLISH = /^[a-z][a-z-]{1,20}$/;
const MEASURE = /^ ?x?\.?\d(?![^]*(?:\.[a-z]|@)|\d*(?:st|nd|rd|th)$)/i;
const SHORTENED = /(?<=\w)(?=n['’]t$|['’](?:s|d|re|ve|m|ll)$)|(?<=^ ?(?:do|does|did|has))(?=nt$)/i;
// prettier-ignore
const WRITTEN_OUT = new Map(Object.entries({
  "n't": 'not', nt: 'not', "'d": 'would', "'re": 'are', "'ve": 'have', "'m": 'am', "'ll": 'will',
  'vs.': 'vs', '–': '-', '—': '-', '×': 'x', u: 'you', ur: 'your', pls: 'please', plz: 'please',
  thx: 'thanks', 'w/': 'with', til: 'till', whats: 'what', ppl: 'people',
}));
const BE = ['is', 'are', 'am', 'was', 'were', 'being', "'s"];

const FORMS = Object.entries({
  Number: /^(?:\d+|\d{1,3}(?:,\d{3})+|\d*\.\d+)$/,
  Clock: /^\d{1,3}(?::[0-5]\d){1,2}(?:\.\d{1,3})?$/,
  File: /^[^@]*\.[a-z][a-z\d]{1,4}$|^[a-z]+_[\da-f]{32}$|^https?:/i,
  Address: /.@./,
  Word: /^\p{L}/u,
  Capital: /^\p{Lu}/u,
  Comma: /^,$/,
  Bar: /^\|$/,
});

type Entry = { root: string; tags: string[]; value?: number };

let english: typeof nlp | undefined;
const known = new LRUCache<string, Entry>({ max: 10_000, memoMethod: (key) => entryFor(key) });

function entryFor(key: string): Entry {
  // It takes a moment to load, which a server that reads no text is spared.
  english ??= createRequire(import.meta.url)('compromise') as typeof nlp;
  const word = english(key);
  const terms: { root?: string; tags?: ReadonlySet<string> }[] = word.termList();
  if (terms.every(({ tags }) => tags?.has('Cardinal'))) {
    return { root: key, tags: ['Number'], value: (word.numbers().get() as number[])[0] };
  }
  if (terms.length !== 1) return { root: key, tags: [] };
  // On its own, "removed" passes for an adjective, which has no other form.
  if (key.endsWith('ed') && terms[0]!.tags?.has('Adjective')) word.tag('PastTense');
  const tags = [...(terms[0]!.tags ?? [])];
  if (tags.includes('Verb') || tags.includes('Plural')) word.compute('root');
  return { root: terms[0]!.root ?? key, tags };
}

function toWord(text: string): Word {
  const written = text.replace(/^ /, '').replaceAll('’', "'");
  const key = WRITTEN_OUT.get(written.toLowerCase()) ?? written.toLowerCase();
  const { root, tags, value }: Entry = ENGLISH.test(key)
    ? known.memo(key)
    : { root: key, tags: [] };
  const forms = FORMS.flatMap(([tag, form]) => (form.test(written) ? tag : []));
  const names = [key, BE.includes(key) ? 'be' : root, ...[...tags, ...forms].map((t) => `#${t}`)];
  const digits = forms.includes('Number') ? Number(key.replaceAll(',', '')) : undefined;
  return { text, key, names, value: digits ?? value };
}

/** "1m30s" is four words and "don't" is two. A quotation is one, whatever it holds. */
export function wordsIn(request: string): Word[] {
  const tokens = request
    .replace(SMILEY, '')
    .replace(/[^\S\n]+/g, ' ')
    .matchAll(TOKEN);
  return [...tokens].flatMap(([text, quoted]) => {
    if (quoted) return { text, key: '', names: ['', '', '#Quoted'], value: quoted.slice(1, -1) };
    const measure = MEASURE.test(text) && text.match(/ ?(?:[\d.,:]+|[a-z]+|[^ ])/giu);
    return (measure || text.split(SHORTENED)).map(toWord);
  });
}

export function textOf(words: readonly Word[]): string {
  return words.reduce((all, { text }) => all + text, '').trim();
}
