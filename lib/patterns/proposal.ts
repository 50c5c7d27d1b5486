export { withMemory } from "../memory/mod.ts";
