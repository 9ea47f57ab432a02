// A worker that unpacks one asset.

import init, { unpack } from "../core/bindings/unpack.js";
import { link } from "./link.js";

const MODULE = new URL("../core/bindings/unpack_bg.wasm", import.meta.url);

link(/** @type {any} */ (self), {
  async unpack(/** @type {Blob} */ packed) {
    await init({ module_or_path: await (await fetch(MODULE)).arrayBuffer() });
    return unpack(new Uint8Array(await packed.arrayBuffer())).buffer;
  },
});
