export { indexFile } from "./index/index_file.ts";
