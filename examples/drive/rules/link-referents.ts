import { exposureLines } from '../actions/wording.js';
import { targetsOf } from '../agent/waiting.js';
import type { LinkKind } from '../store/drive.entities.js';
import { type Drive, WRITE } from '../store/drives.js';
import { shownBy } from '../store/links.js';
import { idsOf, notFound, quote } from '../store/names.js';
import { BATCH } from '../store/table.js';
import type { Target } from './command.js';
import { tooMany, unclear, Referents } from './referents.js';

const LINK = /^https?:\/\/|^link_/;

/** The ids of some links, and what to say about the things that were named and have none. */
export interface FoundLinks {
  readonly links: string[];
  readonly remarks?: string[];
}

/** Works out which links a request's words refer to, beside its files and folders. */
export class LinkReferents extends Referents {
  /** The links that were just spoken of or are given, or else those that show the target. */
  async links(target: Target, kind?: LinkKind, single?: boolean): Promise<FoundLinks> {
    const { links } = this.assignment.subject;
    if (kind === 'request') return { links: await this.requests(target) };
    if (target.is === 'pronoun' && links && !kind) {
      return { links: await this.lastSpokenOf('link', target.plural) };
    }
    if (target.is === 'names' && target.names.every((name) => LINK.test(name))) {
      return { links: [...target.names] };
    }
    return this.showing(target, kind, single);
  }

  /** "Stop sharing it" closes all of a file's own links, whichever was spoken of last. */
  everyLink(target: Target): Promise<FoundLinks> {
    const { files = [], folder, request } = this.assignment.subject;
    const isPlace = files.length > 0 || (folder !== undefined && !request);
    return target.is === 'pronoun' && isPlace ? this.showing(target) : this.links(target);
  }

  /** The upload links that fill a folder. */
  requestsInto(folder: string, single: boolean): Promise<FoundLinks> {
    return this.assignment.step("find the folder's requests", WRITE, async ({ folders, links }) => {
      const { id, name } = await folders.get(folder);
      const asked = `upload link for the folder ${quote(name)}`;
      const open = await links.all({ folderId: id, kind: 'request' });
      const meant = single ? links.choose(open, asked, true) : open;
      if (meant.length === 0) throw notFound(`There is no ${asked}.`);
      return { links: idsOf(meant) };
    });
  }

  /** An upload link does not show its folder, so it is never among these. */
  private async showing(target: Target, kind?: LinkKind, single?: boolean): Promise<FoundLinks> {
    const things = await this.things(target);
    const find = async (drive: Drive): Promise<FoundLinks | string[]> => {
      const links: string[] = [];
      const remarks: string[] = [];
      for (const [name, place] of await targetsOf(drive, things)) {
        const open = await drive.links.all(place);
        const fit = open.filter((link) => (kind ? link.kind === kind : link.kind !== 'request'));
        const meant = single ? drive.links.choose(fit, `link to ${quote(name)}`, true) : fit;
        links.push(...idsOf(meant));
        if (meant.length > 0) continue;
        remarks.push(`${quote(name)} has no ${kind ?? 'open'} link of its own to revoke.`);
        remarks.push(...exposureLines(await drive.links.exposing([shownBy(place)]), true));
      }
      if (links.length > BATCH) throw tooMany('links');
      if (links.length === 0) throw notFound(remarks.join('\n'));
      return { links, remarks };
    };
    const found = await this.assignment.step('find the links', WRITE, find);
    // A waiting task's journal may hold the ids alone.
    return Array.isArray(found) ? { links: found } : found;
  }

  private async requests(target: Target): Promise<string[]> {
    if (target.is !== 'names') return [this.assignment.subject.request?.id ?? unclear('link')];
    return this.assignment.step('find the requests', WRITE, async ({ lookup }) => {
      const found: string[] = [];
      for (const title of target.names) found.push((await lookup.request(title)).id);
      return found;
    });
  }
}
