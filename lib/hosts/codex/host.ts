import type { Host } from "../host.ts";
import { codexTrusts } from "./launch/config.ts";
import { launchCodex } from "./launch/launch.ts";
import { CODEX_PROFILE } from "./profile.ts";
import { CODEX_READER } from "./reader.ts";
import { CODEX_SETTINGS } from "./settings.ts";

export const CODEX: Host = {
  ...CODEX_PROFILE,
  ...CODEX_READER,
  settings: CODEX_SETTINGS,
  trusts: codexTrusts,
  launch: launchCodex,
};
