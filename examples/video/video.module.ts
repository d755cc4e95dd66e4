import { Module } from '@nestjs/common';
import {
  AccountFeatures,
  ErrandModule,
  FilesModule,
  provideAgentSkills,
  ScopeCatalogue,
  TaskRemover,
} from 'errand-a2a';
import { PlanningModule } from '../shared/planning/planning.module.js';
import { EditSkill } from './edit.skill.js';
import { Listener } from './editing/listener.js';
import { forgetBatches } from './editing/undo.js';
import { EditorController } from './editor/editor.controller.js';
import { Ffmpeg } from './ffmpeg/ffmpeg.js';
import { AGENT_SKILLS } from './know-how.js';
import { MediaLibrary } from './projects/media-library.js';
import { ProjectsController } from './projects/projects.controller.js';
import { Projects } from './projects/projects.service.js';
import { ProjectTools } from './projects/projects.tools.js';
import { SampleProject } from './projects/sample-project.js';
import { Renders } from './render/renders.service.js';
import { VideoUndo1798783200050 } from './undo.migration.js';
import { VideoSettings } from './video-settings.js';
import { VideoTables1798783200003 } from './video-tables.migration.js';
import { Batch, Media, Project, Render } from './video.entities.js';
import { SCOPE, SERVER_RUNS } from './video.policy.js';

/** An agent that edits video projects from a brief. Start reading at edit.skill.ts. */
@Module({
  imports: [
    ErrandModule.forFeature({
      entities: [Project, Media, Batch, Render],
      migrations: [VideoTables1798783200003, VideoUndo1798783200050],
    }),
    FilesModule,
    PlanningModule,
  ],
  controllers: [ProjectsController, EditorController],
  providers: [
    EditSkill,
    Listener,
    Projects,
    MediaLibrary,
    SampleProject,
    ProjectTools,
    Renders,
    Ffmpeg,
    VideoSettings,
    provideAgentSkills(...AGENT_SKILLS),
  ],
})
export class VideoModule {
  constructor(scopes: ScopeCatalogue, features: AccountFeatures, remover: TaskRemover) {
    scopes.add(SCOPE, 'Manage video projects, and spend credits to have them edited');
    features.add({
      name: SERVER_RUNS,
      description: 'Let the video agent edit projects on the server, which spends credits.',
    });
    remover.onRemove(forgetBatches);
  }
}
