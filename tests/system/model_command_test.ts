import assert from "node:assert/strict";
import { commandFor } from "../../lib/system/model_command.ts";

Deno.test("a path with an apostrophe is quoted so that each of the model's shells reads it", () => {
  const expected = Deno.build.os === "windows" ? `& "/O'Brien/mo"` : `'/O'\\''Brien/mo'`;
  assert.equal(commandFor("/O'Brien/mo"), expected);
  assert.doesNotMatch(commandFor("/O'Brien/$x/mo"), /"/);
});
