import { html } from "../lib.js";
import { store } from "../store.js";

const KEY = "searchsync.theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const system = () => (systemDark.matches ? "dark" : "light");

/** The system's, unless the other one was chosen. */
export const theme = store();

function apply() {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? system();
  theme.set(document.documentElement.dataset.theme);
}

apply();
systemDark.addEventListener("change", apply);

export function ThemeButton() {
  const other = theme.use() === "dark" ? "light" : "dark";

  function choose() {
    if (other === system()) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, other);
    apply();
  }

  return html`
    <button class="quiet" aria-label="Use the ${other} theme" title="Use the ${other} theme" onClick=${choose}>
      <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
        <circle cx="12" cy="12" r="8" /><path d="M12 4a8 8 0 0 1 0 16z" fill="currentColor" />
      </svg>
    </button>`;
}
