import { command } from "../command.ts";
import { runDemo } from "../demo/story.ts";

export default command("demo", "Watch mo learn a routine and bring it back, in a throwaway home", ["mo demo"])
  .action(runDemo);
