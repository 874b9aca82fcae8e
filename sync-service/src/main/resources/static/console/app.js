import { signOut, token } from "./api.js";
import { html, render, useEffect, useErrorBoundary, useRef } from "./lib.js";
import { useLive } from "./live.js";
import { DeadLetters } from "./pages/dead-letters.js";
import { IndexPage } from "./pages/index-page.js";
import { Overview } from "./pages/overview.js";
import { SignIn } from "./pages/sign-in.js";
import { Confirmation, Toast } from "./parts/action.js";
import { Brand, Loaded, Notice, Tabs } from "./parts/basics.js";
import { ThemeButton } from "./parts/theme.js";
import { route } from "./route.js";

function App() {
  return token.use() ? html`<${Console} />` : html`<${SignIn} />`;
}

function Console() {
  const { page, index } = route.use();
  const live = useLive();
  const main = useRef();
  const section = !index && page === "dead-letters" ? page : "";

  // The link that was followed is gone, so the keyboard would start again from the top bar.
  useEffect(() => {
    main.current.focus({ preventScroll: true });
    document.title = index ? `${index} · searchsync` : "searchsync";
  }, [index, section]);

  return html`
    <header class="top">
      <${Brand} />
      <${Tabs} label="Console" current=${section} pages=${{ "": "Indices", "dead-letters": "Dead letters" }} />
      <div class="row">
        <${ThemeButton} />
        <button class="quiet" onClick=${signOut}>Sign out</button>
      </div>
    </header>
    <main ref=${main} tabindex="-1">
      <${Page} key=${`${index}/${section}`} index=${index} section=${section} live=${live} />
    </main>
    <${Confirmation} />
    <${Toast} />`;
}

function Page({ index, section, live }) {
  const [crash] = useErrorBoundary((failure) => console.error(failure));
  if (crash) return html`<${Notice} tone="bad">This page could not be drawn. Reload it. (${crash.message})<//>`;
  if (section) return html`<h1>Dead letters</h1><${DeadLetters} />`;
  return html`
    <${Loaded} from=${live}>
      ${(data) => (index ? html`<${IndexPage} name=${index} ...${data} />` : html`<${Overview} ...${data} />`)}
    <//>`;
}

render(html`<${App} />`, document.body);
