import {
  isPossiblePhoneNumber,
  parseDigits,
  parsePhoneNumberFromString,
  type CountryCode,
} from 'libphonenumber-js/max';
import { isFigure, withoutFigures } from './figures.js';

/** Where numbers are commonly written with no leading 0. Nobody says which country they are in. */
const COUNTRIES = 'US IN CN BR MX RU ES IT PL PT CZ GR HU TR CO CL DK NO SG HK'.split(' ');

const DIGITS = String.raw`(?:\(\+?\p{Nd}[\p{Nd}-]*\)|\p{Nd}+)`;
const RUN = new RegExp(
  String.raw`(?<![\p{Script=Latin}\p{Nd}]|\d\.)(?:[+＋] ?)?${DIGITS}(?:(?:\p{Zs}?[\p{Pd}/]\p{Zs}?|\.|\p{Zs}{1,2}|(?<=\))|(?=\())${DIGITS})*`,
  'gu',
);
/** Words that announce a phone number, with the few that can stand between them and it. */
const ANNOUNCED =
  /(?<!\p{L})(?:call|ring|text|dial|reach|contact|sms|fax|whatsapp|tel|tél|tlf|ph|cell|m[oó][bv]il\p{L}*|(?:tele)?phone|tel[eé]fon\p{L}*|téléphone|handy|my number)(?:[\s.:]+(?:me|us|at|on|is|no|number))*[\s.:#]*$/iu;
/** Words that announce another kind of number. */
const LABELLED =
  /(?:#|\b(?:sizes?|ages?|scores?|version|build|order|invoice|ref|reference|isbn|ean|sku|model|serial|code|id|ticket)(?:[\s.:]+(?:no|number|is|was|are))*)[\s.:#]*$/i;
/** A longer run of digits is a table, and is not searched for a number inside it. */
const MOST_PIECES = 12;

/** Replaces each phone number, in a national or the international form. */
export function replacePhoneNumbers(text: string, mask: string): string {
  let result = '';
  let done = 0;
  for (const { 0: run, index } of withoutFigures(text).matchAll(RUN)) {
    const before = text.slice(Math.max(0, index - 40), index);
    const announced = ANNOUNCED.test(before);
    if (!announced && LABELLED.test(before) && !isInternational(run)) continue;
    result += text.slice(done, index) + replaceIn(run, announced, mask);
    done = index + run.length;
  }
  return result + text.slice(done);
}

/** A run of digits can hold more than its number, as in "415-555-0123 24 hours a day". */
function replaceIn(run: string, announced: boolean, mask: string): string {
  if (isPhoneNumber(run, announced)) return mask;
  const pieces = run.split(/(?<=\p{Zs})/u);
  if (pieces.length > MOST_PIECES || isFigure(run)) return run;
  for (let start = 0; start < pieces.length; start++) {
    for (let end = pieces.length; end > start; end--) {
      const part = pieces
        .slice(start, end)
        .join('')
        .replace(/[^\p{Nd}]+$/u, '');
      if (!isUnmistakable(part) || !isPhoneNumber(part, false)) continue;
      const head = pieces.slice(0, start).join('');
      const rest = run.slice(head.length + part.length);
      return head + mask + rest.replace(/[(\p{Nd}].*/u, (more) => replaceIn(more, false, mask));
    }
  }
  return run;
}

/** Whether it begins or is punctuated as no other number is. */
function isUnmistakable(written: string): boolean {
  return /^(?:\(?[+＋]|\(\d\d|0[1-9]|00[1-9])|^\S+\p{Pd}\S+\p{Pd}\S+$/u.test(written);
}

function isInternational(written: string): boolean {
  const digits = parseDigits(written);
  if (/^\(?[+＋]/.test(written)) return isPossiblePhoneNumber(`+${digits}`);
  return digits.startsWith('00') && isPossiblePhoneNumber(`+${digits.slice(2)}`);
}

function isPhoneNumber(written: string, announced: boolean): boolean {
  const digits = parseDigits(written);
  if (digits.length < 7 || !/\p{Nd}$/u.test(written)) return false;
  if (isInternational(written) && !/^\+\d+(?: 000)+$/.test(written)) return true;
  if (digits.length > 13 || isFigure(written, announced)) return false;
  // Most of the world begins a national number with one 0, and hardly any other number has it.
  if (/^0[1-9]/.test(digits) && digits.length >= 9) return true;
  if (/^[2-9]\d\d-\d{4}$/.test(written)) return true;

  const groups = groupsOf(written);
  if (announced) return digits.length <= 11 || isValidAbroad(digits);
  if (digits.length < (groups.length > 1 ? 8 : 10)) return false;
  const punctuated = /^\(|\p{Pd}.*\p{Pd}|\..*\./u.test(written) && digits.length >= 10;
  return (
    (groups.length > 1 && isValidAbroad(digits, written)) ||
    COUNTRIES.some((country) => {
      const number = parsePhoneNumberFromString(digits, country as CountryCode);
      if (!number || !(punctuated ? number.isPossible() : number.isValid())) return false;
      const forms = [number.formatNational(), number.formatInternational()];
      // Spaniards also write theirs in threes.
      if (country === 'ES' && /^[67]/.test(digits)) forms.push('000 000 000');
      return forms.some((form) => isGroupedAs(written, form));
    })
  );
}

/** An international number without its plus. */
function isValidAbroad(digits: string, written: string = digits): boolean {
  const number = digits.length > 10 ? parsePhoneNumberFromString(`+${digits}`) : undefined;
  return number?.isValid() === true && isGroupedAs(written, number.formatInternational());
}

/** Whether it breaks only where the usual form does. A prefix may be left out or added. */
function isGroupedAs(written: string, form: string): boolean {
  const breaks = breaksOf(form);
  return breaksOf(written).every((place) => breaks.includes(place));
}

/** How many digits follow each break. */
function breaksOf(written: string): number[] {
  const groups = groupsOf(written);
  return groups.slice(1).map((_, index) => groups.slice(index + 1).join('').length);
}

function groupsOf(written: string): string[] {
  return written.match(/\p{Nd}+/gu) ?? [];
}
