import { command } from "../command.ts";
import { runDemo } from "../demo/story.ts";

export default command("demo", "Watch mo keep a rule and catch a missed check, in a throwaway home", ["mo demo"])
  .action(runDemo);
