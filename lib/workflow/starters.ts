import apiMigration from "../../workflows/api-migration.yaml" with { type: "text" };
import bugFix from "../../workflows/bug-fix-workflow.yaml" with { type: "text" };
import codeReview from "../../workflows/code-review.yaml" with { type: "text" };
import deployCheck from "../../workflows/deploy-check.yaml" with { type: "text" };
import parallelAnalysis from "../../workflows/parallel-analysis.yaml" with { type: "text" };
import writeTests from "../../workflows/write-tests.yaml" with { type: "text" };

/** The text of each built-in workflow, by file name. */
export const STARTERS: Record<string, string> = {
  "api-migration.yaml": apiMigration,
  "bug-fix-workflow.yaml": bugFix,
  "code-review.yaml": codeReview,
  "deploy-check.yaml": deployCheck,
  "parallel-analysis.yaml": parallelAnalysis,
  "write-tests.yaml": writeTests,
};
