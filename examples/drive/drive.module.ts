import { Module } from '@nestjs/common';
import { ConsoleAssets, ConsoleNav, ErrandModule, FilesModule, ScopeCatalogue } from 'errand-a2a';
import { PlanningModule } from '../shared/planning/planning.module.js';
import { DriveSkill } from './drive.skill.js';
import { DRIVE_MCP_TOOLS } from './api/drive.mcp.js';
import { FilesController } from './api/files.controller.js';
import { FoldersController } from './api/folders.controller.js';
import { LinksController } from './api/links.controller.js';
import { DriveWorkers } from './background/drive.workers.js';
import { DriveSettings } from './drive-settings.js';
import { DriveConsoleController } from './pages/console.controller.js';
import { CONSOLE_PATH } from './pages/console.view.js';
import { PREVIEW_SCRIPT, STYLE, UPLOAD_SCRIPT } from './pages/drive.assets.js';
import { PublicLinks } from './pages/public-links.js';
import { PublicPagesController } from './pages/public.controller.js';
import { DRIVE_ENTITIES } from './store/drive.entities.js';
import { Drive1798761700000 } from './store/drive.migration.js';
import { Drives, READ, WRITE } from './store/drives.js';
import { Uploads } from './store/uploads.js';

/** A drive with public links, and an agent that works on it. Start reading at `DriveSkill`. */
@Module({
  imports: [
    ErrandModule.forFeature({ entities: DRIVE_ENTITIES, migrations: [Drive1798761700000] }),
    FilesModule,
    PlanningModule,
  ],
  controllers: [
    FilesController,
    FoldersController,
    LinksController,
    PublicPagesController,
    DriveConsoleController,
  ],
  providers: [
    DriveSettings,
    Drives,
    Uploads,
    DriveSkill,
    DriveWorkers,
    PublicLinks,
    ...DRIVE_MCP_TOOLS,
  ],
})
export class DriveModule {
  constructor(scopes: ScopeCatalogue, nav: ConsoleNav, assets: ConsoleAssets) {
    scopes.add(READ, 'See and download files, and read notes on them');
    scopes.add(WRITE, 'Add, move and delete files, and see, make and revoke public links');
    nav.add({ label: 'Drive', path: CONSOLE_PATH, order: 22 });
    assets.add('drive.css', 'text/css', STYLE);
    assets.add('drive-upload.js', 'text/javascript', UPLOAD_SCRIPT);
    assets.add('drive-preview.js', 'text/javascript', PREVIEW_SCRIPT);
  }
}
