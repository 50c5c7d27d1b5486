/** A test that needs tmux or a browser, or that puts mo under stress. Only `deno task test:slow` runs it. */
export function slowTest(name: string, ...rest) {
  if (Deno.args.includes("slow")) Deno.test(`slow: ${name}`, ...rest);
}
