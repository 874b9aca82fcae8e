import { duration } from "../format.js";
import { html } from "../lib.js";
import { Badge, Card } from "./basics.js";
import { Table } from "./table.js";

const USES = { source: "Binlog and changes", scans: "Loads and passes" };
const HALTED = { source: "stopped", scans: "paused" };

/** The MySQL servers that are read, and how far the replicas among them are behind. */
export function Servers({ servers }) {
  const columns = {
    "Read for": ({ role }) => (servers.length === 1 ? "Everything" : USES[role]),
    Server: ({ address, name }) => html`<span><code>${address}</code> <span class="muted">${name}</span></span>`,
    State: ({ role, replica, problem }) => problem
      ? html`<span><${Badge} text=${HALTED[role]} tone="bad" /> <span class="muted">${problem}</span></span>`
      : html`<${Badge} text=${replica ? "replica" : "primary"} tone="good" />`,
    Behind: ({ replica, lagMillis }) => replica && duration(lagMillis),
  };
  return html`
    <${Card} title="MySQL servers">
      <${Table} rows=${servers} keyOf=${({ role }) => role} columns=${columns} numeric=${["Behind"]} />
    <//>`;
}
