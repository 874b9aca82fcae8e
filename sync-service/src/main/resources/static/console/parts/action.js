// Buttons that change something: they ask first where that matters, and say how it went.
import { html, useEffect, useLayoutEffect, useRef, useState } from "../lib.js";
import { reloadAll } from "../polling.js";
import { store } from "../store.js";

const TOAST_MILLIS = 5000;
const question = store(null);
const toast = store(null);

/** `ask` is the {title, text} of a confirmation. `done` is said once `run` has succeeded. */
export function Action({ label, kind, ask, run, done, disabled }) {
  const [busy, setBusy] = useState(false);

  async function perform() {
    if (busy) return;
    if (ask && !(await new Promise((answer) => question.set({ ...ask, label, kind, answer })))) return;
    setBusy(true);
    try {
      await run();
      toast.set(done && { text: done, tone: "good" });
    } catch (failure) {
      toast.set({ text: failure.message, tone: "bad" });
    }
    setBusy(false);
    reloadAll();
  }

  return html`<button type="button" class=${kind} disabled=${disabled} aria-busy=${busy} onClick=${perform}>${label}</button>`;
}

export function Confirmation() {
  const asked = question.use();
  const dialog = useRef();
  useLayoutEffect(() => dialog.current?.showModal(), [asked]);

  function close() {
    asked.answer(dialog.current.returnValue === "yes");
    question.set(null);
  }

  return asked && html`
    <dialog ref=${dialog} onClose=${close} aria-labelledby="question" aria-describedby="consequence">
      <form method="dialog" class="stack">
        <h2 id="question">${asked.title}</h2>
        <p id="consequence">${asked.text}</p>
        <div class="row">
          <button autofocus>Go back</button>
          <button value="yes" class="primary ${asked.kind ?? ""}">${asked.label}</button>
        </div>
      </form>
    </dialog>`;
}

/** A failure stays until it is dismissed. */
export function Toast() {
  const shown = toast.use();
  useEffect(() => {
    const timer = shown?.tone === "good" && setTimeout(() => toast.set(null), TOAST_MILLIS);
    return () => clearTimeout(timer);
  }, [shown]);
  return html`
    <div class="toast" aria-live="polite">
      ${shown && html`
        <div class="notice ${shown.tone}">
          <span>${shown.text}</span>
          <button class="quiet" onClick=${() => toast.set(null)}>Dismiss</button>
        </div>`}
    </div>`;
}
