// Small sounds, made on the spot so that there is nothing to download.

import { isTicked } from "./preferences.js";

/** Each note is [wave, from Hz, to Hz, seconds, loudness, delay]. */
const melody = (...pitches) => pitches.map((hz, index) => ["sine", hz, hz, 0.28, 0.16, index * 0.11]);
const CUES = {
  move: [["triangle", 880, 240, 0.06, 0.3, 0]],
  water: [["sine", 260, 760, 0.12, 0.2, 0], ["sine", 420, 980, 0.09, 0.1, 0.08]],
  hit: [["sawtooth", 170, 45, 0.24, 0.2, 0]],
  sunk: [["sawtooth", 170, 45, 0.24, 0.2, 0], ["triangle", 240, 50, 0.7, 0.25, 0.15]],
  chat: [["sine", 660, 880, 0.1, 0.08, 0]],
  start: melody(523, 784),
  won: melody(523, 659, 784, 1047),
  lost: melody(440, 370, 294),
  over: melody(494, 494),
  low: melody(988, 988),
};
/** Milliseconds after which a sound that had to wait for a tap is dropped. */
const TOO_LATE = 1000;
let audio;

/** Resolves once the browser allows sound. */
function startAudio() {
  audio ??= new AudioContext();
  return audio.resume();
}

// Safari starts sound only during a tap or a key press, and stops it again when a phone is locked.
for (const type of ["click", "touchend", "keydown", "change"]) {
  addEventListener(type, () => isTicked("quiet") || audio?.state === "running" || startAudio());
}

export async function play(cue) {
  // A browser allows sound only on a page that has been touched.
  if (isTicked("quiet") || navigator.userActivation?.hasBeenActive === false) return;
  const asked = performance.now();
  if (audio?.state !== "running") await startAudio();
  if (performance.now() - asked > TOO_LATE) return;
  for (const [type, from, to, seconds, loudness, delay] of CUES[cue] ?? []) {
    const [tone, volume] = [new OscillatorNode(audio, { type }), new GainNode(audio)];
    const [start, end] = [audio.currentTime + delay, audio.currentTime + delay + seconds];
    tone.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
    volume.gain.setValueAtTime(loudness, start).exponentialRampToValueAtTime(0.001, end);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  }
}
