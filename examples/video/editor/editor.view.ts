import {
  badge,
  banner,
  card,
  emptyState,
  html,
  live,
  stat,
  table,
  time,
  type Html,
} from 'errand-a2a';
import { counted } from '../../shared/counted.js';
import type { RenderState } from '../render/renders.service.js';
import { Playback } from '../timeline/playback.js';
import { timecode } from '../timeline/timeline.js';
import type { Batch, FullProject, Media, Project } from '../video.entities.js';
import { timelineView } from './timeline.view.js';

/** Changes when an open page has something new to show. */
export function stampOf({ version }: Project, rendering: boolean): string {
  return `${version}${rendering ? '-rendering' : ''}`;
}

export function editorView(project: FullProject, batches: Batch[], render: RenderState): Html {
  const { timeline, media, linkToken } = project;
  const path = `/editor/${linkToken}`;
  const news = `${path}/live?seen=${stampOf(project, render.state === 'rendering')}`;
  if (render.state === 'empty') {
    const body = emptyState('No video yet', 'Upload video or audio to this project.');
    return live(news, card({ body }));
  }
  const playback = new Playback(timeline);
  const uploaded = media.reduce((sum, { duration }) => sum + duration, 0);
  const mp4 = `${path}/video.mp4?version=${project.version}`;
  const download = html`<a class="button plain" href="${mp4}" download>Download MP4</a>`;
  return live(news, [
    player(render, mp4),
    card({
      title: 'Timeline',
      actions: render.state === 'ready' && download,
      body: timelineView(playback, media),
    }),
    html`<div class="stats">
      ${stat('Length', timecode(playback.duration), `of ${timecode(uploaded)} uploaded`)}
      ${stat('Clips', timeline.clips.length)}
      ${stat('Frame', timeline.frame.aspect.replace('original', 'Original'))}
      ${stat('Captions', playback.captions().length, timeline.captions?.style)}
    </div>`,
    card({ title: 'Latest edits', body: editsTable(batches) }),
    card({ title: 'Media', body: mediaTable(media) }),
  ]);
}

function player(render: RenderState, mp4: string): Html {
  if (render.state === 'failed') {
    return banner(`The video could not be rendered. ${render.reason}`, 'bad');
  }
  return render.state === 'ready'
    ? html`<video class="screen" src="${mp4}" controls playsinline></video>`
    : html`<div class="screen" role="status">Rendering. The video will appear here.</div>`;
}

function editsTable(batches: readonly Batch[]): Html {
  const rows = batches.flatMap(({ outcomes, createdAt }) =>
    outcomes.map((outcome) => ({ ...outcome, createdAt })),
  );
  return table(
    rows,
    [
      { label: 'Edit', cell: ({ note }) => note },
      {
        label: 'Result',
        cell: ({ applied }) => (applied ? badge('Applied', 'good') : badge('Not applied', 'warn')),
      },
      { label: 'When', cell: ({ createdAt }) => time(createdAt), align: 'end' },
    ],
    emptyState('No edits yet', 'Send the agent a brief for this project.'),
  );
}

function mediaTable(media: readonly Media[]): Html {
  const contents = ({ kind, cues, picture, hasSound }: Media): string => {
    if (kind === 'subtitles') return counted(cues?.length ?? 0, 'cue');
    if (!picture) return 'Sound only';
    return `${picture.width}×${picture.height}, ${hasSound ? 'with' : 'no'} sound`;
  };
  return table(media, [
    { label: 'File', cell: ({ name }) => name },
    { label: 'Contents', cell: contents },
    { label: 'Length', cell: ({ duration }) => duration > 0 && timecode(duration), align: 'end' },
  ]);
}
