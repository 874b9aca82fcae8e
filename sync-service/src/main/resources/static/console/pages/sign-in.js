import { signIn } from "../api.js";
import { html, useLayoutEffect, useRef, useState } from "../lib.js";
import { Brand, Notice } from "../parts/basics.js";

export function SignIn() {
  const [{ busy, failure }, setAttempt] = useState({});
  const field = useRef();
  useLayoutEffect(() => field.current.focus(), []);

  function submit(event) {
    event.preventDefault();
    setAttempt({ busy: true });
    signIn(field.current.value.trim()).catch((failure) => setAttempt({ failure }));
  }

  return html`
    <main class="sign-in">
      <${Brand} />
      <form class="card" onSubmit=${submit}>
        <h1>Sign in</h1>
        <label>Token <input ref=${field} name="token" type="password" autocomplete="current-password" required /></label>
        ${failure && html`<${Notice} tone="bad">${failure.message}<//>`}
        <button class="primary" aria-busy=${busy}>Sign in</button>
        <p class="muted">
          It is the setting <code>searchsync.admin.token</code>, or else in the file <code>admin-token</code> in the data folder.
        </p>
      </form>
    </main>`;
}
