import { call } from "../api.js";
import { duration, number, rate } from "../format.js";
import { html, useMemo, useRef } from "../lib.js";
import { Action } from "./action.js";

const SHORTEST_WATCH_MILLIS = 1500;

/** A running job. Its speed is the one seen since this step came on screen. */
export function Progress({ job }) {
  const { id, kind, step, done, total } = job;
  // The time of the poll, since a redraw between two polls would otherwise seem to slow the job.
  const at = useMemo(Date.now, [job]);
  const first = useRef();
  if (first.current?.step !== step || done < first.current.done) first.current = { step, done, at };
  const watched = at - first.current.at;
  const speed = watched > SHORTEST_WATCH_MILLIS ? ((done - first.current.done) / watched) * 1000 : 0;
  const facts = [
    total > 0 && `${number(done)} of about ${number(Math.max(done, total))}`,
    speed > 0 && rate(speed),
    speed > 0 && total > done && `${duration(Math.max(1, Math.round((total - done) / speed)) * 1000)} left`,
  ];
  const ask = { title: `Cancel the ${kind} job?`, text: "It stops where it is, and cannot be resumed." };

  return html`
    <div class="job">
      <p><strong>${kind}</strong> <span class="muted">#${id}</span>${step && ` · step: ${step}`}</p>
      <p class="muted">${facts.filter(Boolean).join(" · ")}</p>
      <progress aria-label="Progress of the ${kind} job" ...${total > 0 && { max: total, value: done }} />
      <${Action} label="Cancel job" kind="danger" ask=${ask} done="The job is being cancelled."
        run=${() => call("DELETE", `api/jobs/${id}`)} />
    </div>`;
}
