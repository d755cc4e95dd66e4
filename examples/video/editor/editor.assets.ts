export const EDITOR_STYLE = `
.screen {
  display: grid; place-items: center; width: 100%; aspect-ratio: auto 16 / 9; max-height: 75vh;
  border-radius: 12px; background: #000; color: #c5cad6;
}
.tracks { display: grid; grid: auto / auto minmax(0, 1fr); gap: 6px 14px; align-items: center; }
.tracks > span, .ruler { color: var(--muted); font-size: 12.5px; }
.ruler {
  grid-column: 2; display: flex; justify-content: space-between; font-variant-numeric: tabular-nums;
}
.track { width: 100%; height: 34px; border-radius: 6px; background: var(--sunk); cursor: pointer; }
.track.titles { --tone: var(--warn); }
.track.captions { --tone: var(--good); }
.track.clips { --tone: var(--link); height: 44px; }
.track rect {
  fill: color-mix(in srgb, var(--tone) 22%, var(--panel)); stroke: var(--sunk); stroke-width: 2;
}
.track.crowded rect { stroke: var(--tone); stroke-width: .25; rx: 0; }
.track text { fill: var(--text); font-size: 12px; dominant-baseline: central; }
.playhead { stroke: var(--bad); stroke-width: 2; }
`;

/** Moves the playhead with the video, and the video to where a track is clicked. */
export const EDITOR_SCRIPT = `
document.addEventListener('timeupdate', ({ target: video }) => {
  const x = (100 * video.currentTime) / video.duration + '%';
  for (const line of document.querySelectorAll('.playhead')) {
    line.setAttribute('x1', x);
    line.setAttribute('x2', x);
  }
}, true);

document.addEventListener('click', ({ target, clientX }) => {
  const box = target.closest('.track')?.getBoundingClientRect();
  const video = document.querySelector('video');
  if (box && video?.duration) video.currentTime = (video.duration * (clientX - box.left)) / box.width;
});
`;
