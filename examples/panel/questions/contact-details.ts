import { LinkifyIt, type Match } from 'linkify-it';
import { replacePhoneNumbers } from './phone-numbers.js';

const EMAIL =
  /(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}._%+'-]+(?:[@＠]|\s?[[(]at[\])]\s?)(?!\dx\.)(?:[\p{L}\p{N}-]+\.)+\p{L}{2,}/giu;
/** Not a package such as "@types/node". */
const HANDLE = /(?<![\p{L}\p{N}])@(?![a-z-]+\/[a-z])[\p{L}_](?:[\p{L}\p{N}_.]*[\p{L}\p{N}_])/gu;

/** The library knows the countries' domains and the oldest others. */
const NEWER_DOMAINS =
  'app art bio blog chat cloud club design dev digital email link live media network news online ' +
  'page photo photography site social space store studio tech website work world xyz zone';
const PRODUCTS = /^(?:(?:asp|ado|vb)\.net|socket\.io)\//i;
const OWN_SITE =
  /\b(?:(?:my|our) (?:web ?)?(?:site|page|blog|shop|portfolio)|find (?:me|us))(?: is| at| on)*[\s:,]*$/i;

const linkify = new LinkifyIt({ fuzzyLink: true, fuzzyEmail: false, urlAuth: true })
  .tlds(NEWER_DOMAINS.split(' '), true)
  .add('mailto:', null)
  .add('//', null);

/** Looked for in this order, because a link can hold an address, and both can hold digits. */
const KINDS = [
  { called: 'links', mask: '[link]', hide: replaceLinks },
  { called: 'email addresses', mask: '[email]', hide: (text, mask) => text.replace(EMAIL, mask) },
  { called: '@handles', mask: '[handle]', hide: (text, mask) => text.replace(HANDLE, mask) },
  { called: 'phone numbers', mask: '[number]', hide: replacePhoneNumbers },
] satisfies { called: string; mask: string; hide(text: string, mask: string): string }[];

const list = new Intl.ListFormat('en-GB');

/** Gives the masked text, and a notice for its writer if it changed. It cannot recognise a name. */
export function maskContactDetails(text: string): { text: string; notice?: string } {
  const changes: string[] = [];
  for (const { called, mask, hide } of KINDS) {
    const masked = hide(text, mask);
    if (masked !== text) changes.push(`${called} with ${mask}`);
    text = masked;
  }
  if (changes.length === 0) return { text };
  const replaced = `To keep your answer anonymous, we replaced ${list.format(changes)}.`;
  return { text, notice: `${replaced} The rest is saved as you wrote it.` };
}

function replaceLinks(text: string, mask: string): string {
  // The library looks for a link only after a space or a mark, and many scripts write no spaces.
  const pieces = text.split(/(?<=\p{L})(?=https?:\/\/)|(?<=\p{Lo})(?=www\.)/iu);
  const replaceIn = (piece: string): string =>
    (linkify.match(piece) ?? [])
      .filter((match) => leadsToSomeone(match, piece))
      .reduceRight((rest, at) => rest.slice(0, at.index) + mask + rest.slice(at.lastIndex), piece);
  return pieces.map(replaceIn).join('');
}

/** A bare domain, such as "Booking.com" or "README.md", is a name, unless it is the writer's own. */
function leadsToSomeone({ schema, raw, index }: Match, text: string): boolean {
  if (schema || /^www\./i.test(raw) || OWN_SITE.test(text.slice(0, index))) return true;
  return /\/./.test(raw) && !PRODUCTS.test(raw);
}
