import type { LinkKind, Shape } from '../store/drive.entities.js';

/** A folder by name or, with none, the one last spoken of. */
export type FolderPhrase = { readonly name?: string };

/** What a command is about. Which files that means is found out when its turn comes. */
export type Target =
  | { readonly is: 'pronoun'; readonly plural: boolean }
  /** `written` has each name with the article that stood before it. */
  | Readonly<{ is: 'names'; names: readonly string[]; written?: readonly string[] }>
  | { readonly is: 'folder' | 'contents'; readonly folder: FolderPhrase };

export const IT: Target = { is: 'pronoun', plural: false };
export const THEM: Target = { is: 'pronoun', plural: true };

/**
 * One step of a request. `recipient` is someone whom the user wants a link to reach, and `single`
 * is for "the link" as against "the links". `unnamed` is for "when it comes".
 * Waiting tasks have these stored, so add and never change.
 */
export type Command =
  | { do: 'help' | 'tell' | 'listFolders' }
  | { do: 'showLink'; recipient?: string }
  | { do: 'listFiles'; folder?: FolderPhrase }
  | { do: 'listLinks'; target?: Target; folder?: FolderPhrase }
  | { do: 'createFolder'; name: string }
  | { do: 'move'; target: Target; folder: FolderPhrase }
  | { do: 'request'; title: string; folder?: FolderPhrase; recipient?: string }
  | { do: 'share' | 'review'; target: Target; recipient?: string }
  | { do: 'revoke'; target: Target; kind?: LinkKind; single?: boolean }
  | { do: 'closeRequests'; folder: FolderPhrase; single: boolean }
  | { do: 'render'; target: Target; shape: Shape }
  | { do: 'unshare' | 'readNotes' | 'awaitNotes' | 'awaitOpen' | 'awaitImage'; target: Target }
  | { do: 'awaitUpload'; title?: string; folder?: FolderPhrase; unnamed?: boolean }
  | { do: 'awaitRequest'; title: string }
  | { do: 'awaitFolder'; folder: FolderPhrase };

/** A command, or what only the step before can make sense of: "when it comes" or "a new one". */
export type Meaning =
  Command | { do: 'awaitSame'; isAnyFile?: true } | { do: 'showSame' } | { do: 'linkAgain' };

/** The question for the one thing that is missing, and the text on either side of its answer. */
export type Gap = { missing: string; before: string; after?: string };

/** A command, with the words that asked for it. */
export type Step = Command & { readonly said: string };

/** Words that can stand for the images that were made last. */
export const RENDITION = /^(?:thumbnail|rendition|preview|resized image|copy|copie)s?$/i;

/** Whether the target is "it" or "the thumbnail", and no file's own name. */
export function isJustMade(target?: Target): boolean {
  if (target?.is === 'names') return target.names.every((name) => RENDITION.test(name));
  return target?.is === 'pronoun';
}
