import { HttpCode, Param, Req, Res } from '@nestjs/common';
import {
  ApiBody,
  ApiConsumes,
  ApiCreatedResponse,
  ApiNoContentResponse,
  ApiOkResponse,
  ApiProduces,
  ApiQuery,
} from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { type Caller, hasScope } from '../../auth/caller.js';
import { Described, Operation } from '../../auth/operation.decorators.js';
import {
  CurrentCaller,
  ManagementController,
  Public,
  Scopes,
} from '../../auth/route.decorators.js';
import { requireScope } from '../../auth/scopes.js';
import { AccountFiles } from '../../files/account-files.js';
import { FileLinks } from '../../files/file-links.js';
import { FileTransfers } from '../../files/transfers/file-transfers.js';
import { announcedBytes, receiveFiles } from '../../files/transfers/receive-files.js';
import { ApiError } from '../../http/error.schema.js';
import { StreamedBody } from '../../http/json-body.guard.js';
import { A2aError } from '../../protocol/errors.js';
import { isFileMode } from '../../skills/accepted-parts.js';
import { SkillRegistry } from '../../skills/skill-registry.js';
import { fileReader } from '../files/file-reader.js';
import { UploadedFileDto } from './files.dto.js';

const BYTES = { type: 'string', format: 'binary' };
const NO_FILE = 'No such file. It has expired, or belongs to someone else.';

@ManagementController('files', 'Files')
export class FilesController {
  constructor(
    private readonly files: AccountFiles,
    private readonly links: FileLinks,
    private readonly transfers: FileTransfers,
    private readonly skills: SkillRegistry,
  ) {}

  @Operation('POST', 'Upload a file, to use in a message', 'uploadFile')
  @Scopes()
  @StreamedBody()
  @Described(
    'Needs the write scope of any skill. The body is the file, or a multipart form with one file.',
  )
  @ApiQuery({ name: 'name', required: false, description: 'Required unless the body is a form.' })
  @ApiConsumes('application/octet-stream')
  @ApiBody({ schema: BYTES })
  @ApiCreatedResponse({ type: UploadedFileDto, description: 'The file is stored.' })
  @ApiError('FILE_QUOTA_EXCEEDED', "The file is too large, or over the account's quota.")
  async upload(@CurrentCaller() caller: Caller, @Req() request: Request): Promise<UploadedFileDto> {
    this.requireAnyScope(caller, 'write');
    const { id, name, mediaType, size, expiresAt } = await this.files.add(
      { caller, announced: announcedBytes(request) },
      async (put, maxBytes) =>
        (await receiveFiles(put, request, { maxBytes, maxFiles: 1 })).files[0],
    );
    const url = this.links.urlOf(id);
    return { id, url, name, mediaType, size, expiresAt: expiresAt!.toISOString() };
  }

  @Operation('GET :id', 'Download a file, or a range of it', 'downloadFile')
  @Scopes()
  @Described('For the credential that uploaded it, and those that may read a task that has it.')
  @ApiProduces('application/octet-stream')
  @ApiOkResponse({ schema: BYTES, description: 'The file.' })
  @ApiError('NOT_FOUND', NO_FILE)
  async download(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Res() response: Response,
  ): Promise<void> {
    this.requireAnyScope(caller, 'read', 'write');
    const file = await this.files.get(fileReader(caller), id);
    await this.transfers.sendFile(response.req, response, file, { typed: true });
  }

  @Operation('GET :id/:token', "Download a task's file by its link", 'followFileLink')
  @Public()
  @Described('Needs no credential. The link expires, and reading the task gives a new one.')
  @ApiProduces('application/octet-stream')
  @ApiOkResponse({ schema: BYTES, description: 'The file.' })
  @ApiError('NOT_FOUND', NO_FILE)
  async follow(
    @Param('id') id: string,
    @Param('token') token: string,
    @Res() response: Response,
  ): Promise<void> {
    const file = await this.files.ofTask(id, this.links.verify(id, token));
    await this.transfers.sendFile(response.req, response, file, { typed: true });
  }

  @Operation('DELETE :id', 'Delete an upload that no message has used', 'deleteFile')
  @Scopes()
  @HttpCode(204)
  @Described('For the credential that uploaded it.')
  @ApiNoContentResponse({ description: 'The file is gone.' })
  @ApiError('NOT_FOUND', NO_FILE)
  @ApiError('CONFLICT', 'A task has the file.')
  async delete(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    this.requireAnyScope(caller, 'write');
    await this.files.get(fileReader(caller), id);
    if (!(await this.files.removeUploads([id]))) {
      throw new A2aError('CONFLICT', 'A task has this file. It goes when its tasks are deleted.');
    }
  }

  /** A file is for no skill in particular until a message names it. */
  private requireAnyScope(caller: Caller, ...kinds: ('read' | 'write')[]): void {
    const skills = this.skills.all();
    // A skill that anyone who reads may call, and that takes no file, is no reason to store one.
    const writing = skills.filter(
      ({ scopes, inputModes }) =>
        inputModes.some(isFileMode) || skills.every((other) => other.scopes.read !== scopes.write),
    );
    const scopes = kinds.flatMap((kind) =>
      (kind === 'write' ? writing : skills).map(({ scopes }) => scopes[kind]),
    );
    if (!scopes.some((scope) => hasScope(caller, scope))) {
      requireScope(caller, scopes[0] ?? `tasks:${kinds[0]}`);
    }
  }
}
