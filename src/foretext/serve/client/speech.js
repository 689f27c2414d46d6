// Reading suggestions aloud.

let ownUtterance = null;

/** Speak with a voice of this device, or not at all: a remote voice would send the text away. */
function say(text, language) {
  const local = globalThis.speechSynthesis?.getVoices().filter((voice) => voice.localService) ?? [];
  const primary = (tag) => tag.toLowerCase().split(/[-_]/)[0];
  const fitting = local.filter((voice) => language && primary(voice.lang) === primary(language));
  const voices = fitting.length ? fitting : local;
  const usual = voices.find((each) => each.default) ?? voices.find((each) => each.lang === navigator.language);
  const voice = usual ?? voices[0];
  hush();
  if (!voice || !text || (speechSynthesis.speaking && ownUtterance === null)) return;
  const utterance = (ownUtterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang }));
  utterance.onend = utterance.onerror = () => ownUtterance === utterance && (ownUtterance = null);
  speechSynthesis.speak(utterance);
}

/** Stop reading a suggestion. What the page itself is saying, such as the writer's message, goes on. */
function hush() {
  if (ownUtterance) speechSynthesis.cancel();
}
