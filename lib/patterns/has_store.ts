export { hasStore } from "../memory/mod.ts";
