// A pass is a reconcile job, or the verification inside a reindex or switch job.
import { get, withQuery } from "./api.js";
import { counted } from "./format.js";
import { useLoad } from "./polling.js";

export const FINDINGS = ["missing", "stale", "orphaned", "unchecked"];

export const foundBy = (report) => FINDINGS.reduce((sum, kind) => sum + (report[kind] ?? 0), 0);

/** The generation that answers searches, or else the one that is about to. */
const mainOf = ({ generations }) =>
  ["serving", "building", "ready"].map((wanted) => generations.findLast(({ state }) => state === wanted)).find(Boolean);

/** A job that failed may have verified its generation all the same. Only a finished report says `clean`. */
function reportOf({ kind, result }) {
  const reports = kind === "reconcile" ? [result] : [result?.reverification, result?.verification];
  return reports.find((report) => report?.clean !== undefined);
}

/** The latest finished passes over an index's main generation, newest first: jobs with their `report`. */
export function usePasses(index, limit, seconds) {
  const generation = mainOf(index)?.id;
  return useLoad(`${index.name} ${generation}`, async () => {
    if (!generation) return [];
    const filters = [{ kind: "reconcile", state: "succeeded" }, { kind: "reindex" }, { kind: "switch" }];
    const jobsOf = (filter) => get(withQuery("api/jobs", { index: index.name, generation, ...filter, limit }));
    return (await Promise.all(filters.map(jobsOf)))
      .flat()
      .map((job) => ({ ...job, report: reportOf(job) }))
      .filter((pass) => pass.report && pass.finishedAt)
      .sort((a, b) => new Date(b.finishedAt) - new Date(a.finishedAt))
      .slice(0, limit);
  }, seconds);
}

export function verdictOf(report) {
  const found = foundBy(report);
  if (!found) {
    return report.deadLettered
      ? { tone: "warn", text: `clean but for ${counted(report.deadLettered, "dead letter")}` }
      : { tone: "good", text: "clean" };
  }
  return report.repaired >= found
    ? { tone: "warn", text: `${counted(found, "document")} repaired` }
    : { tone: "bad", text: `${counted(found - report.repaired, "document")} wrong` };
}
