import { ApiError, type Caller, ManagementController, Route } from 'errand-a2a';
import type { z } from 'zod';
import { paged, type ById, type Paged } from '../actions/action.js';
import { linkFiles, requestFiles, revokeLinks, shareFolder } from '../actions/link.actions.js';
import { Drives, WRITE } from '../store/drives.js';
import { LinkView, type Page, pageOf, RevokedLinkView } from '../store/views.js';

const kind = linkFiles.input.pick({ kind: true });
const NEW_LINK = { status: 201, gives: LinkView };

@ManagementController('drive', 'Drive links')
@ApiError('NOT_FOUND', 'No such link, file or folder.')
export class LinksController {
  constructor(private readonly drives: Drives) {}

  @Route('POST requests', [WRITE], 'Make an upload link', {
    input: requestFiles.input,
    ...NEW_LINK,
  })
  async request(input: { title: string; folder?: string }, caller: Caller): Promise<LinkView> {
    return (await this.drives.open(caller, (drive) => requestFiles.run(drive, input))).link;
  }

  @Route('POST files/:id/links', [WRITE], 'Make a link to a file', { input: kind, ...NEW_LINK })
  linkFile(link: ById & z.output<typeof kind>, caller: Caller): Promise<LinkView> {
    return this.drives.open(caller, async ({ files, links }) =>
      links.create(link.kind, (await files.get(link.id)).name, { fileId: link.id }),
    );
  }

  @Route('POST folders/:id/links', [WRITE], 'Make a share link for a folder', NEW_LINK)
  async linkFolder({ id }: ById, caller: Caller): Promise<LinkView> {
    return (await this.drives.open(caller, (drive) => shareFolder.run(drive, { folder: id }))).link;
  }

  @Route('GET links', [WRITE], 'List the links that work', {
    input: paged,
    gives: pageOf(LinkView),
  })
  list({ pageToken }: Paged, caller: Caller): Promise<Page<LinkView>> {
    return this.drives.open(caller, ({ links }) => links.list({}, pageToken));
  }

  @Route('DELETE links/:id', [WRITE], 'Revoke a link, and see what stays open', {
    gives: RevokedLinkView,
  })
  async revoke({ id }: ById, caller: Caller): Promise<RevokedLinkView> {
    const { links, stillOpen } = await this.drives.open(caller, (drive) =>
      revokeLinks.run(drive, { links: [id] }),
    );
    return { ...links[0]!, stillOpen };
  }
}
