import type { Models } from "../launch.ts";

export const MODEL_ALIASES: readonly string[] = ["haiku", "sonnet", "opus", "fable"];

/** The family and version in a model's id, without a provider's prefix, a date or a context size. */
function claudeModel(id: string): string | undefined {
  return /claude(?:-(?:[a-z]{3,}|\d{1,2})(?![a-z\d]))+/.exec(id)?.[0].replace("-latest", "");
}

/** Any other maker's id, without what providers add to it: a vendor, a context size, a date, a tier. */
function bareId(id: string): string {
  return id.toLowerCase().replace(/^.*\/|\[.*\]$|:[a-z]+(?=\[|$)/g, "").replace(
    /[-@](?:\d{4}-\d\d-\d\d|\d{8}|latest)$/,
    "",
  );
}

/** Whether a model other than the one asked for is known to have answered. Never true of "not verified". */
export function isSilentFallback({ requested = "", resolved, answered }: Models): boolean {
  if (answered === "not verified") return false;
  const isAlias = MODEL_ALIASES.includes(requested);
  const expected = claudeModel(isAlias ? resolved ?? "" : requested) ?? claudeModel(resolved ?? "");
  return answered.some((id) => {
    const model = claudeModel(id);
    if (!model) return bareId(id) !== bareId(resolved ?? (requested || id));
    return (isAlias && !model.includes(requested)) || model !== (expected ?? model);
  });
}
