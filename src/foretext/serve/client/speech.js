// Reading suggestions aloud.

let ownUtterance = null;

/**
 * A voice for a language, in the browser's own dialect if there is one. Safari calls every voice
 * the default, so that only breaks ties. A voice that is not on the device would send the text away.
 */
function chooseVoice(language) {
  const dialects = navigator.languages.map((tag) => tag.toLowerCase());
  const rank = (voice) => {
    const tag = voice.lang.toLowerCase().replace("_", "-");
    const [code] = tag.split("-");
    const spoken = dialects.some((dialect) => dialect.split("-")[0] === code);
    return 8 * (code === language) + 4 * spoken + 2 * dialects.includes(tag) + Boolean(voice.default);
  };
  const voices = globalThis.speechSynthesis?.getVoices().filter((voice) => voice.localService) ?? [];
  return voices.sort((one, other) => rank(other) - rank(one))[0];
}

function say(text, language) {
  const voice = chooseVoice(language);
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
