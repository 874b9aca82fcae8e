// A pass is a reconcile job, or the verification inside a reindex job.
import { get, withQuery } from "./api.js";
import { counted } from "./format.js";
import { useLoad } from "./polling.js";

export const FINDINGS = ["missing", "stale", "orphaned", "unchecked"];

export const foundBy = (report) => FINDINGS.reduce((sum, kind) => sum + (report[kind] ?? 0), 0);

/** An index's latest finished passes, newest first: jobs with their `report`. */
export function usePasses(index, limit, seconds) {
  return useLoad(index, async () => {
    const jobsOf = (kind) => get(withQuery("api/jobs", { index, kind, state: "succeeded", limit }));
    return (await Promise.all(["reconcile", "reindex"].map(jobsOf)))
      .flat()
      .map((job) => ({ ...job, report: job.kind === "reconcile" ? job.result : job.result?.verification }))
      .filter((pass) => pass.report)
      .sort((a, b) => new Date(b.finishedAt) - new Date(a.finishedAt))
      .slice(0, limit);
  }, seconds);
}

export function verdictOf(report) {
  const found = foundBy(report);
  if (!found) return { tone: "good", text: "clean" };
  return report.repaired >= found
    ? { tone: "warn", text: `${counted(found, "document")} repaired` }
    : { tone: "bad", text: `${counted(found - report.repaired, "document")} wrong` };
}
