import type { Forgetting } from "../patterns/forget.ts";
import { removeRequests } from "../run/conversation/request.ts";
import { removeRuns } from "../run/listing.ts";
import { answersPath } from "../stats/health/answers.ts";
import { reportsFolder } from "../stats/report/file.ts";
import { removeIfExists } from "../system/files.ts";
import type { Scope } from "../system/project.ts";
import { ownPathsAt } from "./home_files.ts";

/** Removes what may quote forgotten turns outside the store, and tells how many runs that included. */
export function eraseTraces(scope: Scope, what: Forgetting): number {
  ownPathsAt(reportsFolder(scope.home)).forEach(removeIfExists);
  removeRequests(scope.home, () => true);
  if ("patternId" in what) return 0;
  if (what.everything) removeIfExists(answersPath(scope));
  return removeRuns(scope, what.everything ? undefined : what.period);
}
