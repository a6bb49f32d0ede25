export { buildEngine as setup } from "../../scripts/build-engine.js";
