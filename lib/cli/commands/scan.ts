import { findTranscripts, hostFolders } from "../../hosts/transcript_files.ts";
import { day, projectCommand, scopeOf } from "../command.ts";
import { print, printJson } from "../output.ts";
import { pastConversations, printScan, readConversations } from "../scanning.ts";

export default projectCommand("scan", "Read the past conversations of every project", [
  "mo scan",
  "mo scan --from ~/old/place/of/this/project",
  "mo scan ~/old-sessions --project . --since 2026-01-01",
])
  .argument("[paths...]", "transcripts or their folders; by default those of Claude Code and Codex")
  .option("--from <dir>", "take only what was typed in this folder, and file it under this project")
  .option("--since <date>", "leave out what is older than this day", day)
  .action(async (paths, options) => {
    const [scope, { from, since }] = [scopeOf(options), options];
    const project = (options.project ?? from) === undefined ? undefined : scope.project;
    const found = paths.length > 0 ? findTranscripts(paths) : pastConversations();
    const report = await readConversations(scope, found, { project, from, since });
    const { files, turns, recorded, skippedLines } = report;
    if (options.json) return printJson({ files, turns, recorded, skipped_lines: skippedLines });
    if (files === 0) return print(`No transcripts in ${(paths.length > 0 ? paths : hostFolders()).join(", ")}.`);
    await printScan(scope.home, report);
    print("\nIn any project, `mo review` shows what was found, and can have a model find more.");
  });
