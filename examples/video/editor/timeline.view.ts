import { html, type Html } from 'errand-a2a';
import type { PlacedClip, Playback } from '../timeline/playback.js';
import { timecode, type Cue } from '../timeline/timeline.js';
import type { Media } from '../video.entities.js';

/** A block that is a smaller share of the video than this has no room for its label. */
const LABELLED_FROM = 0.03;
/** With more blocks than this, the gaps between them would hide them. */
const CROWDED = 100;

/** The titles, captions and clips as tracks. They are SVG, since pages allow no inline styles. */
export function timelineView(playback: Playback, media: readonly Media[]): Html {
  const { duration } = playback;
  const percent = (time: number): string => `${((100 * time) / duration).toFixed(3)}%`;
  const block = ({ start, end, text }: Cue): Html =>
    html`<svg x="${percent(start)}" width="${percent(end - start)}">
      <title>${timecode(start)}–${timecode(end)}: ${text}</title>
      <rect width="100%" height="100%" rx="5" />
      ${end - start > duration * LABELLED_FROM && html`<text x="8" y="50%">${text}</text>`}
    </svg>`;
  const track = (name: string, blocks: readonly Cue[]): Html | false =>
    blocks.length > 0 &&
    html`<span>${name}</span>
      <svg
        class="track ${name.toLowerCase()} ${blocks.length > CROWDED && 'crowded'}"
        aria-label="${name}"
        role="group"
      >
        ${blocks.map(block)}
        <line class="playhead" y2="100%" />
      </svg>`;

  const clips = playback.clips.map((clip) => ({ ...clip.plays, text: label(clip, media) }));
  const marks = [0, 1, 2, 3, 4].map((n) => html`<span>${timecode((duration * n) / 4)}</span>`);
  return html`<div class="tracks">
    ${track('Titles', playback.titles())} ${track('Captions', playback.captions())}
    ${track('Clips', clips)}
    <div class="ruler">${marks}</div>
  </div>`;
}

function label({ mediaId, start, speed, volume }: PlacedClip, media: readonly Media[]): string {
  const parts = [
    speed !== 1 && `${speed}×`,
    volume !== 1 && (volume === 0 ? 'muted' : `volume ${Math.round(volume * 100)}%`),
    `${media.find(({ id }) => id === mediaId)?.name} from ${timecode(start)}`,
  ];
  return parts.filter(Boolean).join(' · ');
}
