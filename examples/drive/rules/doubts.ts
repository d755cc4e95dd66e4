import type { Phrase } from '../../shared/reading/phrase.js';
import { FOR_FILES, type Meaning, type Step } from './command.js';
import { WHEN } from './vocabulary.js';

/** "It" and "them" are what the last step was about. This is whether the words may mean more. */
export function isInDoubt(steps: readonly Step[], meaning: Meaning, said: Phrase): boolean {
  const [before, earlier] = [steps.at(-1), steps.at(-2)];
  const target = 'target' in meaning ? meaning.target : undefined;
  if (!before) return false;
  if (said.has('instead')) return !/^revoke|^unshare/.test(before.do);
  if (earlier?.do === before.do) {
    if (before.do === 'request') return !!target || meaning.do.startsWith('await');
    if (said.has(before.do === 'createFolder' ? 'it|there|them' : 'they|them|both')) return true;
  }
  if (target?.is !== 'pronoun') return false;
  // Folders do not nest.
  if (before.do === 'createFolder' && meaning.do === 'move') {
    return (meaning.folder.name ?? before.name).toLowerCase() !== before.name.toLowerCase();
  }
  if (before.do === 'listFolders' || before.do === 'readNotes') return said.has('them');
  if (before.do === 'render') {
    // An image is never enlarged, so the preview of a thumbnail is not what is wanted.
    const width = meaning.do === 'render' ? meaning.shape.width : undefined;
    return said.has('both') || (width ?? 0) > (before.shape.width ?? Infinity);
  }
  if (!FOR_FILES.includes(before.do) || !earlier) return false;
  // What has just come has no link yet.
  if (meaning.do === 'unshare' || (meaning.do === 'revoke' && !meaning.kind)) return true;
  // In "make a folder and share it when the logo comes", "it" is not the logo.
  const isTrailing = before.said === said.text && !said.starts(WHEN);
  return isTrailing && !target.plural && earlier.do !== 'request';
}
